<abi-corpus version='2.1' soname='libtripod-engine.so.0'>
  <elf-function-symbols>
    <elf-symbol name='tripod_engine_capture_logs' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_network_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_network_describe' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_network_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_network_find' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_network_message' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_run_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_run_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_run_next' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_run_stop' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_run_wait' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_video_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_video_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_video_next' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_video_stop' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_video_wait' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_video_warning' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-function-symbols>
  <abi-instr address-size='64' path='engine/media/logs.c' language='LANG_C11'>
    <type-decl name='void' id='type-id-1'/>
    <function-decl name='tripod_engine_capture_logs' mangled-name='tripod_engine_capture_logs' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_engine_capture_logs'>
      <return type-id='type-id-1'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='engine/run/network_calls.c' language='LANG_C11'>
    <type-decl name='char' size-in-bits='8' id='type-id-2'/>
    <array-type-def dimensions='1' type-id='type-id-2' size-in-bits='4096' id='type-id-3'>
      <subrange length='512' type-id='type-id-4' id='type-id-5'/>
    </array-type-def>
    <enum-decl name='tripod_depth' id='type-id-6'>
      <underlying-type type-id='type-id-7'/>
      <enumerator name='TRIPOD_U8' value='0'/>
      <enumerator name='TRIPOD_S8' value='1'/>
      <enumerator name='TRIPOD_U16' value='2'/>
      <enumerator name='TRIPOD_S16' value='3'/>
      <enumerator name='TRIPOD_S32' value='4'/>
      <enumerator name='TRIPOD_F32' value='5'/>
      <enumerator name='TRIPOD_F64' value='6'/>
      <enumerator name='TRIPOD_U32' value='7'/>
      <enumerator name='TRIPOD_S64' value='8'/>
      <enumerator name='TRIPOD_U64' value='9'/>
    </enum-decl>
    <enum-decl name='tripod_device_kind' id='type-id-8'>
      <underlying-type type-id='type-id-7'/>
      <enumerator name='TRIPOD_CPU' value='0'/>
      <enumerator name='TRIPOD_CUDA' value='1'/>
      <enumerator name='TRIPOD_OPENCL' value='2'/>
    </enum-decl>
    <enum-decl name='tripod_exit_code' id='type-id-9'>
      <underlying-type type-id='type-id-7'/>
      <enumerator name='TRIPOD_DONE' value='0'/>
      <enumerator name='TRIPOD_FAILED' value='1'/>
      <enumerator name='TRIPOD_WRONG_USAGE' value='2'/>
      <enumerator name='TRIPOD_UNREADABLE' value='3'/>
      <enumerator name='TRIPOD_PARTLY_READ' value='4'/>
      <enumerator name='TRIPOD_INTERRUPTED' value='130'/>
    </enum-decl>
    <type-decl name='float' size-in-bits='32' id='type-id-10'/>
    <type-decl name='int' size-in-bits='32' id='type-id-11'/>
    <type-decl name='long int' size-in-bits='64' id='type-id-12'/>
    <class-decl name='tripod_detection' size-in-bits='160' is-struct='yes' visibility='default' id='type-id-13'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='left' type-id='type-id-10' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='top' type-id='type-id-10' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='width' type-id='type-id-10' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='height' type-id='type-id-10' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='score' type-id='type-id-10' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tripod_found' size-in-bits='192' is-struct='yes' visibility='default' id='type-id-14'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='boxes' type-id='type-id-15' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='classes' type-id='type-id-16' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='count' type-id='type-id-17' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tripod_image' size-in-bits='448' is-struct='yes' visibility='default' id='type-id-18'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='device' type-id='type-id-19' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='depth' type-id='type-id-20' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='channels' type-id='type-id-11' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='memory' type-id='type-id-21' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='offset' type-id='type-id-17' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='width' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='height' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='stride' type-id='type-id-22' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tripod_message' size-in-bits='4096' is-struct='yes' visibility='default' id='type-id-23'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='text' type-id='type-id-3' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tripod_network_info' size-in-bits='192' is-struct='yes' visibility='default' id='type-id-24'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='width' type-id='type-id-11' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='height' type-id='type-id-11' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='classes' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='class_count' type-id='type-id-17' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int32_t' type-id='type-id-11' id='type-id-26'/>
    <typedef-decl name='__int64_t' type-id='type-id-12' id='type-id-27'/>
    <typedef-decl name='int32_t' type-id='type-id-26' id='type-id-28'/>
    <typedef-decl name='int64_t' type-id='type-id-27' id='type-id-22'/>
    <typedef-decl name='size_t' type-id='type-id-4' id='type-id-17'/>
    <typedef-decl name='tripod_depth' type-id='type-id-6' id='type-id-20'/>
    <typedef-decl name='tripod_detection' type-id='type-id-13' id='type-id-29'/>
    <typedef-decl name='tripod_device_kind' type-id='type-id-8' id='type-id-19'/>
    <typedef-decl name='tripod_exit_code' type-id='type-id-9' id='type-id-30'/>
    <typedef-decl name='tripod_found' type-id='type-id-14' id='type-id-31'/>
    <typedef-decl name='tripod_image' type-id='type-id-18' id='type-id-32'/>
    <typedef-decl name='tripod_message' type-id='type-id-23' id='type-id-33'/>
    <typedef-decl name='tripod_network' type-id='type-id-34' id='type-id-35'/>
    <typedef-decl name='tripod_network_info' type-id='type-id-24' id='type-id-36'/>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='type-id-7'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='type-id-4'/>
    <qualified-type-def type-id='type-id-2' const='yes' id='type-id-37'/>
    <pointer-type-def type-id='type-id-37' size-in-bits='64' id='type-id-38'/>
    <qualified-type-def type-id='type-id-38' const='yes' id='type-id-39'/>
    <pointer-type-def type-id='type-id-39' size-in-bits='64' id='type-id-25'/>
    <qualified-type-def type-id='type-id-28' const='yes' id='type-id-40'/>
    <pointer-type-def type-id='type-id-40' size-in-bits='64' id='type-id-16'/>
    <qualified-type-def type-id='type-id-29' const='yes' id='type-id-41'/>
    <pointer-type-def type-id='type-id-41' size-in-bits='64' id='type-id-15'/>
    <qualified-type-def type-id='type-id-32' const='yes' id='type-id-42'/>
    <pointer-type-def type-id='type-id-42' size-in-bits='64' id='type-id-43'/>
    <qualified-type-def type-id='type-id-35' const='yes' id='type-id-44'/>
    <pointer-type-def type-id='type-id-44' size-in-bits='64' id='type-id-45'/>
    <qualified-type-def type-id='type-id-36' const='yes' id='type-id-46'/>
    <pointer-type-def type-id='type-id-46' size-in-bits='64' id='type-id-47'/>
    <pointer-type-def type-id='type-id-31' size-in-bits='64' id='type-id-48'/>
    <pointer-type-def type-id='type-id-33' size-in-bits='64' id='type-id-49'/>
    <pointer-type-def type-id='type-id-35' size-in-bits='64' id='type-id-50'/>
    <pointer-type-def type-id='type-id-50' size-in-bits='64' id='type-id-51'/>
    <pointer-type-def type-id='type-id-1' size-in-bits='64' id='type-id-21'/>
    <class-decl name='tripod_network' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-34'/>
    <function-decl name='tripod_network_create' mangled-name='tripod_network_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_network_create'>
      <parameter type-id='type-id-38' name='config_text'/>
      <parameter type-id='type-id-51' name='out'/>
      <parameter type-id='type-id-49' name='why'/>
      <return type-id='type-id-30'/>
    </function-decl>
    <function-decl name='tripod_network_describe' mangled-name='tripod_network_describe' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_network_describe'>
      <parameter type-id='type-id-45' name='own'/>
      <return type-id='type-id-47'/>
    </function-decl>
    <function-decl name='tripod_network_find' mangled-name='tripod_network_find' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_network_find'>
      <parameter type-id='type-id-21' name='own'/>
      <parameter type-id='type-id-43' name='picture'/>
      <parameter type-id='type-id-48' name='found'/>
      <return type-id='type-id-11'/>
    </function-decl>
    <function-decl name='tripod_network_message' mangled-name='tripod_network_message' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_network_message'>
      <parameter type-id='type-id-45' name='own'/>
      <return type-id='type-id-38'/>
    </function-decl>
    <function-decl name='tripod_network_destroy' mangled-name='tripod_network_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_network_destroy'>
      <parameter type-id='type-id-50' name='own'/>
      <return type-id='type-id-1'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='engine/run/run.c' language='LANG_C11'>
    <type-decl name='double' size-in-bits='64' id='type-id-52'/>
    <typedef-decl name='tripod_run' type-id='type-id-53' id='type-id-54'/>
    <pointer-type-def type-id='type-id-54' size-in-bits='64' id='type-id-55'/>
    <pointer-type-def type-id='type-id-55' size-in-bits='64' id='type-id-56'/>
    <class-decl name='tripod_run' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-53'/>
    <function-decl name='tripod_run_create' mangled-name='tripod_run_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_run_create'>
      <parameter type-id='type-id-25' name='inputs'/>
      <parameter type-id='type-id-17' name='input_count'/>
      <parameter type-id='type-id-38' name='config_text'/>
      <parameter type-id='type-id-56' name='out'/>
      <parameter type-id='type-id-49' name='why'/>
      <return type-id='type-id-30'/>
    </function-decl>
    <function-decl name='tripod_run_wait' mangled-name='tripod_run_wait' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_run_wait'>
      <parameter type-id='type-id-55' name='run'/>
      <parameter type-id='type-id-52' name='seconds'/>
      <return type-id='type-id-11'/>
    </function-decl>
    <function-decl name='tripod_run_next' mangled-name='tripod_run_next' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_run_next'>
      <parameter type-id='type-id-55' name='run'/>
      <return type-id='type-id-38'/>
    </function-decl>
    <function-decl name='tripod_run_stop' mangled-name='tripod_run_stop' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_run_stop'>
      <parameter type-id='type-id-55' name='run'/>
      <return type-id='type-id-1'/>
    </function-decl>
    <function-decl name='tripod_run_destroy' mangled-name='tripod_run_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_run_destroy'>
      <parameter type-id='type-id-55' name='run'/>
      <parameter type-id='type-id-49' name='why'/>
      <return type-id='type-id-30'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='engine/run/video.c' language='LANG_C11'>
    <enum-decl name='tripod_color' id='type-id-57'>
      <underlying-type type-id='type-id-7'/>
      <enumerator name='TRIPOD_BGR' value='0'/>
      <enumerator name='TRIPOD_RGB' value='1'/>
      <enumerator name='TRIPOD_YUV_601' value='2'/>
      <enumerator name='TRIPOD_YUV_709' value='3'/>
      <enumerator name='TRIPOD_YUV_601_FULL' value='4'/>
      <enumerator name='TRIPOD_YUV_709_FULL' value='5'/>
    </enum-decl>
    <class-decl name='tripod_frame' size-in-bits='1408' is-struct='yes' visibility='default' id='type-id-58'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='color' type-id='type-id-59' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='planes' type-id='type-id-60' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tripod_video_frame' size-in-bits='1664' is-struct='yes' visibility='default' id='type-id-61'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='picture' type-id='type-id-62' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1408'>
        <var-decl name='number' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1472'>
        <var-decl name='time_s' type-id='type-id-52' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1536'>
        <var-decl name='unix_time' type-id='type-id-52' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1600'>
        <var-decl name='pixel_aspect' type-id='type-id-52' visibility='default'/>
      </data-member>
    </class-decl>
    <array-type-def dimensions='1' type-id='type-id-32' size-in-bits='1344' id='type-id-60'>
      <subrange length='3' type-id='type-id-4' id='type-id-63'/>
    </array-type-def>
    <typedef-decl name='tripod_color' type-id='type-id-57' id='type-id-59'/>
    <typedef-decl name='tripod_frame' type-id='type-id-58' id='type-id-62'/>
    <typedef-decl name='tripod_video' type-id='type-id-64' id='type-id-65'/>
    <typedef-decl name='tripod_video_frame' type-id='type-id-61' id='type-id-66'/>
    <qualified-type-def type-id='type-id-66' const='yes' id='type-id-67'/>
    <pointer-type-def type-id='type-id-67' size-in-bits='64' id='type-id-68'/>
    <pointer-type-def type-id='type-id-65' size-in-bits='64' id='type-id-69'/>
    <pointer-type-def type-id='type-id-69' size-in-bits='64' id='type-id-70'/>
    <class-decl name='tripod_video' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-64'/>
    <function-decl name='tripod_video_create' mangled-name='tripod_video_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_video_create'>
      <parameter type-id='type-id-38' name='name'/>
      <parameter type-id='type-id-38' name='config_text'/>
      <parameter type-id='type-id-70' name='out'/>
      <parameter type-id='type-id-49' name='why'/>
      <return type-id='type-id-30'/>
    </function-decl>
    <function-decl name='tripod_video_next' mangled-name='tripod_video_next' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_video_next'>
      <parameter type-id='type-id-69' name='video'/>
      <return type-id='type-id-68'/>
    </function-decl>
    <function-decl name='tripod_video_warning' mangled-name='tripod_video_warning' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_video_warning'>
      <parameter type-id='type-id-69' name='video'/>
      <return type-id='type-id-38'/>
    </function-decl>
    <function-decl name='tripod_video_wait' mangled-name='tripod_video_wait' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_video_wait'>
      <parameter type-id='type-id-69' name='video'/>
      <parameter type-id='type-id-52' name='seconds'/>
      <return type-id='type-id-11'/>
    </function-decl>
    <function-decl name='tripod_video_stop' mangled-name='tripod_video_stop' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_video_stop'>
      <parameter type-id='type-id-69' name='video'/>
      <return type-id='type-id-1'/>
    </function-decl>
    <function-decl name='tripod_video_destroy' mangled-name='tripod_video_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_video_destroy'>
      <parameter type-id='type-id-69' name='video'/>
      <parameter type-id='type-id-49' name='why'/>
      <return type-id='type-id-30'/>
    </function-decl>
  </abi-instr>
</abi-corpus>
