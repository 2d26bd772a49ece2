<abi-corpus version='2.1' soname='libtripod-engine.so.0'>
  <elf-function-symbols>
    <elf-symbol name='tripod_engine_capture_logs' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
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
  <abi-instr address-size='64' path='engine/run/run.c' language='LANG_C11'>
    <type-decl name='char' size-in-bits='8' id='type-id-2'/>
    <array-type-def dimensions='1' type-id='type-id-2' size-in-bits='4096' id='type-id-3'>
      <subrange length='512' type-id='type-id-4' id='type-id-5'/>
    </array-type-def>
    <type-decl name='double' size-in-bits='64' id='type-id-6'/>
    <enum-decl name='tripod_exit_code' id='type-id-7'>
      <underlying-type type-id='type-id-8'/>
      <enumerator name='TRIPOD_DONE' value='0'/>
      <enumerator name='TRIPOD_FAILED' value='1'/>
      <enumerator name='TRIPOD_WRONG_USAGE' value='2'/>
      <enumerator name='TRIPOD_UNREADABLE' value='3'/>
      <enumerator name='TRIPOD_PARTLY_READ' value='4'/>
      <enumerator name='TRIPOD_INTERRUPTED' value='130'/>
    </enum-decl>
    <type-decl name='int' size-in-bits='32' id='type-id-9'/>
    <class-decl name='tripod_message' size-in-bits='4096' is-struct='yes' visibility='default' id='type-id-10'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='text' type-id='type-id-3' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='size_t' type-id='type-id-4' id='type-id-11'/>
    <typedef-decl name='tripod_exit_code' type-id='type-id-7' id='type-id-12'/>
    <typedef-decl name='tripod_message' type-id='type-id-10' id='type-id-13'/>
    <typedef-decl name='tripod_run' type-id='type-id-14' id='type-id-15'/>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='type-id-8'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='type-id-4'/>
    <qualified-type-def type-id='type-id-2' const='yes' id='type-id-16'/>
    <pointer-type-def type-id='type-id-16' size-in-bits='64' id='type-id-17'/>
    <qualified-type-def type-id='type-id-17' const='yes' id='type-id-18'/>
    <pointer-type-def type-id='type-id-18' size-in-bits='64' id='type-id-19'/>
    <pointer-type-def type-id='type-id-13' size-in-bits='64' id='type-id-20'/>
    <pointer-type-def type-id='type-id-15' size-in-bits='64' id='type-id-21'/>
    <pointer-type-def type-id='type-id-21' size-in-bits='64' id='type-id-22'/>
    <class-decl name='tripod_run' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-14'/>
    <function-decl name='tripod_run_create' mangled-name='tripod_run_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_run_create'>
      <parameter type-id='type-id-19' name='inputs'/>
      <parameter type-id='type-id-11' name='input_count'/>
      <parameter type-id='type-id-17' name='config_text'/>
      <parameter type-id='type-id-22' name='out'/>
      <parameter type-id='type-id-20' name='why'/>
      <return type-id='type-id-12'/>
    </function-decl>
    <function-decl name='tripod_run_wait' mangled-name='tripod_run_wait' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_run_wait'>
      <parameter type-id='type-id-21' name='run'/>
      <parameter type-id='type-id-6' name='seconds'/>
      <return type-id='type-id-9'/>
    </function-decl>
    <function-decl name='tripod_run_next' mangled-name='tripod_run_next' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_run_next'>
      <parameter type-id='type-id-21' name='run'/>
      <return type-id='type-id-17'/>
    </function-decl>
    <function-decl name='tripod_run_stop' mangled-name='tripod_run_stop' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_run_stop'>
      <parameter type-id='type-id-21' name='run'/>
      <return type-id='type-id-1'/>
    </function-decl>
    <function-decl name='tripod_run_destroy' mangled-name='tripod_run_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_run_destroy'>
      <parameter type-id='type-id-21' name='run'/>
      <parameter type-id='type-id-20' name='why'/>
      <return type-id='type-id-12'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='engine/run/video.c' language='LANG_C11'>
    <enum-decl name='tripod_color' id='type-id-23'>
      <underlying-type type-id='type-id-8'/>
      <enumerator name='TRIPOD_BGR' value='0'/>
      <enumerator name='TRIPOD_RGB' value='1'/>
      <enumerator name='TRIPOD_YUV_601' value='2'/>
      <enumerator name='TRIPOD_YUV_709' value='3'/>
      <enumerator name='TRIPOD_YUV_601_FULL' value='4'/>
      <enumerator name='TRIPOD_YUV_709_FULL' value='5'/>
    </enum-decl>
    <enum-decl name='tripod_depth' id='type-id-24'>
      <underlying-type type-id='type-id-8'/>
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
    <enum-decl name='tripod_device_kind' id='type-id-25'>
      <underlying-type type-id='type-id-8'/>
      <enumerator name='TRIPOD_CPU' value='0'/>
      <enumerator name='TRIPOD_CUDA' value='1'/>
      <enumerator name='TRIPOD_OPENCL' value='2'/>
    </enum-decl>
    <type-decl name='long int' size-in-bits='64' id='type-id-26'/>
    <class-decl name='tripod_frame' size-in-bits='1408' is-struct='yes' visibility='default' id='type-id-27'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='color' type-id='type-id-28' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='planes' type-id='type-id-29' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tripod_image' size-in-bits='448' is-struct='yes' visibility='default' id='type-id-30'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='device' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='depth' type-id='type-id-32' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='channels' type-id='type-id-9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='memory' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='offset' type-id='type-id-11' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='width' type-id='type-id-34' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='height' type-id='type-id-34' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='stride' type-id='type-id-34' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tripod_video_frame' size-in-bits='1600' is-struct='yes' visibility='default' id='type-id-35'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='picture' type-id='type-id-36' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1408'>
        <var-decl name='number' type-id='type-id-34' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1472'>
        <var-decl name='time_s' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1536'>
        <var-decl name='unix_time' type-id='type-id-6' visibility='default'/>
      </data-member>
    </class-decl>
    <array-type-def dimensions='1' type-id='type-id-37' size-in-bits='1344' id='type-id-29'>
      <subrange length='3' type-id='type-id-4' id='type-id-38'/>
    </array-type-def>
    <typedef-decl name='__int64_t' type-id='type-id-26' id='type-id-39'/>
    <typedef-decl name='int64_t' type-id='type-id-39' id='type-id-34'/>
    <typedef-decl name='tripod_color' type-id='type-id-23' id='type-id-28'/>
    <typedef-decl name='tripod_depth' type-id='type-id-24' id='type-id-32'/>
    <typedef-decl name='tripod_device_kind' type-id='type-id-25' id='type-id-31'/>
    <typedef-decl name='tripod_frame' type-id='type-id-27' id='type-id-36'/>
    <typedef-decl name='tripod_image' type-id='type-id-30' id='type-id-37'/>
    <typedef-decl name='tripod_video' type-id='type-id-40' id='type-id-41'/>
    <typedef-decl name='tripod_video_frame' type-id='type-id-35' id='type-id-42'/>
    <qualified-type-def type-id='type-id-42' const='yes' id='type-id-43'/>
    <pointer-type-def type-id='type-id-43' size-in-bits='64' id='type-id-44'/>
    <pointer-type-def type-id='type-id-41' size-in-bits='64' id='type-id-45'/>
    <pointer-type-def type-id='type-id-45' size-in-bits='64' id='type-id-46'/>
    <pointer-type-def type-id='type-id-1' size-in-bits='64' id='type-id-33'/>
    <class-decl name='tripod_video' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-40'/>
    <function-decl name='tripod_video_create' mangled-name='tripod_video_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_video_create'>
      <parameter type-id='type-id-17' name='name'/>
      <parameter type-id='type-id-17' name='config_text'/>
      <parameter type-id='type-id-46' name='out'/>
      <parameter type-id='type-id-20' name='why'/>
      <return type-id='type-id-12'/>
    </function-decl>
    <function-decl name='tripod_video_next' mangled-name='tripod_video_next' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_video_next'>
      <parameter type-id='type-id-45' name='video'/>
      <return type-id='type-id-44'/>
    </function-decl>
    <function-decl name='tripod_video_warning' mangled-name='tripod_video_warning' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_video_warning'>
      <parameter type-id='type-id-45' name='video'/>
      <return type-id='type-id-17'/>
    </function-decl>
    <function-decl name='tripod_video_wait' mangled-name='tripod_video_wait' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_video_wait'>
      <parameter type-id='type-id-45' name='video'/>
      <parameter type-id='type-id-6' name='seconds'/>
      <return type-id='type-id-9'/>
    </function-decl>
    <function-decl name='tripod_video_stop' mangled-name='tripod_video_stop' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_video_stop'>
      <parameter type-id='type-id-45' name='video'/>
      <return type-id='type-id-1'/>
    </function-decl>
    <function-decl name='tripod_video_destroy' mangled-name='tripod_video_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_video_destroy'>
      <parameter type-id='type-id-45' name='video'/>
      <parameter type-id='type-id-20' name='why'/>
      <return type-id='type-id-12'/>
    </function-decl>
  </abi-instr>
</abi-corpus>
