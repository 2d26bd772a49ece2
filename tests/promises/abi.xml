<abi-corpus version='2.1' soname='libtripod.so.0'>
  <elf-function-symbols>
    <elf-symbol name='tripod_background_apply' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_background_apply_batch' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_background_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_background_defaults' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_background_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_background_picture' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_background_reset' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_channel_cell' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_channels' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_clean_mask' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_context_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_context_defaults' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_context_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_context_device' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_context_message' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_context_set_stream' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_context_stream' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_context_threads' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_convert' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_copy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_copy_channel' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_corner_defaults' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_count_mask' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_counter_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_counter_defaults' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_counter_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_counter_flush' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_counter_push' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_depth_size' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_detect' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_detect_in_channels' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_detector_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_detector_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_detector_model' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_detector_results' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_fill' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_find_blobs' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_find_corners' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_flatfield_add_dark' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_flatfield_add_flat' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_flatfield_add_scene' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_flatfield_apply' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_flatfield_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_flatfield_defaults' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_flatfield_describe' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_flatfield_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_flatfield_estimate' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_flatfield_load' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_flatfield_save' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_flatfield_set_tag' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_flow_compute' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_flow_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_flow_defaults' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_flow_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_from_yuv' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_gray' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_image_as_tensor' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_image_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_image_create_pinned' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_image_crop' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_image_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_image_wrap' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_integral' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_list_devices' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_luv' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_multiply' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_operator_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_operator_defaults' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_operator_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_operator_reduce' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_point_defaults' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_pyr_down' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_pyramid_build' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_pyramid_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_pyramid_defaults' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_pyramid_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_reduce' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_reduce_tensor' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_resize' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_search_defaults' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_stopwatch_start' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_stopwatch_stop' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_track_points' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_trainer_add_negative' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_trainer_add_positive' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_trainer_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_trainer_defaults' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_trainer_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_trainer_learn' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_transpose' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_version' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_wait' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_watcher_clear_heat' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_watcher_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_watcher_defaults' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_watcher_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_watcher_flush' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_watcher_give' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_watcher_give_classes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_watcher_glance' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_watcher_heat' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_watcher_push' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tripod_watcher_set_flatfield' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-function-symbols>
  <abi-instr address-size='64' path='src/background/background.c' language='LANG_C11'>
    <enum-decl name='tripod_background_model' id='type-id-1'>
      <underlying-type type-id='type-id-2'/>
      <enumerator name='TRIPOD_ADAPTIVE' value='0'/>
      <enumerator name='TRIPOD_VIBE' value='1'/>
    </enum-decl>
    <enum-decl name='tripod_depth' id='type-id-3'>
      <underlying-type type-id='type-id-2'/>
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
    <enum-decl name='tripod_device_kind' id='type-id-4'>
      <underlying-type type-id='type-id-2'/>
      <enumerator name='TRIPOD_CPU' value='0'/>
      <enumerator name='TRIPOD_CUDA' value='1'/>
      <enumerator name='TRIPOD_OPENCL' value='2'/>
    </enum-decl>
    <enum-decl name='tripod_status' id='type-id-5'>
      <underlying-type type-id='type-id-2'/>
      <enumerator name='TRIPOD_OK' value='0'/>
      <enumerator name='TRIPOD_BAD_ARGUMENT' value='1'/>
      <enumerator name='TRIPOD_OUT_OF_MEMORY' value='2'/>
      <enumerator name='TRIPOD_NO_DEVICE' value='3'/>
      <enumerator name='TRIPOD_UNSUPPORTED' value='4'/>
      <enumerator name='TRIPOD_DEVICE_FAILED' value='5'/>
      <enumerator name='TRIPOD_BAD_FILE' value='6'/>
      <enumerator name='TRIPOD_CANCELLED' value='7'/>
    </enum-decl>
    <type-decl name='int' size-in-bits='32' id='type-id-6'/>
    <type-decl name='long int' size-in-bits='64' id='type-id-7'/>
    <class-decl name='tripod_background_params' size-in-bits='320' is-struct='yes' visibility='default' id='type-id-8'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='seed' type-id='type-id-10' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='model' type-id='type-id-11' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='samples' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='matches' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='radius' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='update_interval' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='hold_frames' type-id='type-id-6' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tripod_image' size-in-bits='448' is-struct='yes' visibility='default' id='type-id-12'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='device' type-id='type-id-13' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='depth' type-id='type-id-14' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='channels' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='memory' type-id='type-id-15' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='offset' type-id='type-id-9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='width' type-id='type-id-16' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='height' type-id='type-id-16' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='stride' type-id='type-id-16' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int64_t' type-id='type-id-7' id='type-id-17'/>
    <typedef-decl name='__uint64_t' type-id='type-id-18' id='type-id-19'/>
    <typedef-decl name='int64_t' type-id='type-id-17' id='type-id-16'/>
    <typedef-decl name='size_t' type-id='type-id-18' id='type-id-9'/>
    <typedef-decl name='tripod_background_model' type-id='type-id-1' id='type-id-11'/>
    <typedef-decl name='tripod_background_params' type-id='type-id-8' id='type-id-20'/>
    <typedef-decl name='tripod_context' type-id='type-id-21' id='type-id-22'/>
    <typedef-decl name='tripod_depth' type-id='type-id-3' id='type-id-14'/>
    <typedef-decl name='tripod_device_kind' type-id='type-id-4' id='type-id-13'/>
    <typedef-decl name='tripod_image' type-id='type-id-12' id='type-id-23'/>
    <typedef-decl name='tripod_status' type-id='type-id-5' id='type-id-24'/>
    <typedef-decl name='uint64_t' type-id='type-id-19' id='type-id-10'/>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='type-id-2'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='type-id-18'/>
    <qualified-type-def type-id='type-id-20' const='yes' id='type-id-25'/>
    <pointer-type-def type-id='type-id-25' size-in-bits='64' id='type-id-26'/>
    <qualified-type-def type-id='type-id-23' const='yes' id='type-id-27'/>
    <pointer-type-def type-id='type-id-27' size-in-bits='64' id='type-id-28'/>
    <pointer-type-def type-id='type-id-20' size-in-bits='64' id='type-id-29'/>
    <pointer-type-def type-id='type-id-22' size-in-bits='64' id='type-id-30'/>
    <pointer-type-def type-id='type-id-31' size-in-bits='64' id='type-id-15'/>
    <type-decl name='void' id='type-id-31'/>
    <function-decl name='tripod_background_defaults' mangled-name='tripod_background_defaults' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_background_defaults'>
      <parameter type-id='type-id-29' name='params'/>
      <parameter type-id='type-id-9' name='size'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_background_create' mangled-name='tripod_background_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_background_create'>
      <parameter type-id='type-id-30' name='ctx'/>
      <parameter type-id='type-id-26' name='given'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_background_reset' mangled-name='tripod_background_reset' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_background_reset'>
      <return type-id='type-id-31'/>
    </function-decl>
    <function-decl name='tripod_background_destroy' mangled-name='tripod_background_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_background_destroy'>
      <return type-id='type-id-31'/>
    </function-decl>
    <function-decl name='tripod_background_apply_batch' mangled-name='tripod_background_apply_batch' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_background_apply_batch'>
      <parameter type-id='type-id-28' name='frames'/>
      <parameter type-id='type-id-28' name='masks'/>
      <parameter type-id='type-id-9' name='count'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_background_apply' mangled-name='tripod_background_apply' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_background_apply'>
      <parameter type-id='type-id-28' name='frame'/>
      <parameter type-id='type-id-28' name='mask'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_background_picture' mangled-name='tripod_background_picture' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_background_picture'>
      <parameter type-id='type-id-28' name='picture'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <class-decl name='tripod_context' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-21'/>
  </abi-instr>
  <abi-instr address-size='64' path='src/blobs/label.c' language='LANG_C11'>
    <class-decl name='tripod_blob' size-in-bits='160' is-struct='yes' visibility='default' id='type-id-32'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='left' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='top' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='width' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='height' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='area' type-id='type-id-33' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int32_t' type-id='type-id-6' id='type-id-34'/>
    <typedef-decl name='int32_t' type-id='type-id-34' id='type-id-33'/>
    <typedef-decl name='tripod_blob' type-id='type-id-32' id='type-id-35'/>
    <qualified-type-def type-id='type-id-35' const='yes' id='type-id-36'/>
    <pointer-type-def type-id='type-id-36' size-in-bits='64' id='type-id-37'/>
    <pointer-type-def type-id='type-id-37' size-in-bits='64' id='type-id-38'/>
    <pointer-type-def type-id='type-id-9' size-in-bits='64' id='type-id-39'/>
    <function-decl name='tripod_find_blobs' mangled-name='tripod_find_blobs' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_find_blobs'>
      <parameter type-id='type-id-30' name='ctx'/>
      <parameter type-id='type-id-28' name='mask'/>
      <parameter type-id='type-id-6' name='min_area'/>
      <parameter type-id='type-id-38' name='blobs'/>
      <parameter type-id='type-id-39' name='count'/>
      <return type-id='type-id-24'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/blobs/mask.c' language='LANG_C11'>
    <function-decl name='tripod_clean_mask' mangled-name='tripod_clean_mask' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_clean_mask'>
      <parameter type-id='type-id-30' name='ctx'/>
      <parameter type-id='type-id-28' name='mask'/>
      <parameter type-id='type-id-28' name='keep'/>
      <parameter type-id='type-id-6' name='close_radius'/>
      <parameter type-id='type-id-28' name='out'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_count_mask' mangled-name='tripod_count_mask' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_count_mask'>
      <parameter type-id='type-id-30' name='ctx'/>
      <parameter type-id='type-id-28' name='mask'/>
      <parameter type-id='type-id-28' name='counts'/>
      <return type-id='type-id-24'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/core/image.c' language='LANG_C11'>
    <function-decl name='tripod_depth_size' mangled-name='tripod_depth_size' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_depth_size'>
      <parameter type-id='type-id-14' name='depth'/>
      <return type-id='type-id-9'/>
    </function-decl>
    <function-decl name='tripod_image_wrap' mangled-name='tripod_image_wrap' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_image_wrap'>
      <parameter type-id='type-id-15' name='pixels'/>
      <parameter type-id='type-id-16' name='width'/>
      <parameter type-id='type-id-16' name='height'/>
      <parameter type-id='type-id-14' name='depth'/>
      <parameter type-id='type-id-6' name='channels'/>
      <return type-id='type-id-23'/>
    </function-decl>
    <function-decl name='tripod_image_crop' mangled-name='tripod_image_crop' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_image_crop'>
      <parameter type-id='type-id-28' name='image'/>
      <parameter type-id='type-id-16' name='left'/>
      <parameter type-id='type-id-16' name='top'/>
      <parameter type-id='type-id-16' name='width'/>
      <parameter type-id='type-id-16' name='height'/>
      <return type-id='type-id-23'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/core/status.c' language='LANG_C11'>
    <type-decl name='char' size-in-bits='8' id='type-id-40'/>
    <qualified-type-def type-id='type-id-40' const='yes' id='type-id-41'/>
    <pointer-type-def type-id='type-id-41' size-in-bits='64' id='type-id-42'/>
    <function-decl name='tripod_version' mangled-name='tripod_version' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_version'>
      <return type-id='type-id-42'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/detect/channels.c' language='LANG_C11'>
    <enum-decl name='tripod_channel_kind' id='type-id-43'>
      <underlying-type type-id='type-id-2'/>
      <enumerator name='TRIPOD_CHANNELS_TRIPOD' value='0'/>
      <enumerator name='TRIPOD_CHANNELS_OPENCV' value='1'/>
    </enum-decl>
    <enum-decl name='tripod_color' id='type-id-44'>
      <underlying-type type-id='type-id-2'/>
      <enumerator name='TRIPOD_BGR' value='0'/>
      <enumerator name='TRIPOD_RGB' value='1'/>
      <enumerator name='TRIPOD_YUV_601' value='2'/>
      <enumerator name='TRIPOD_YUV_709' value='3'/>
      <enumerator name='TRIPOD_YUV_601_FULL' value='4'/>
      <enumerator name='TRIPOD_YUV_709_FULL' value='5'/>
    </enum-decl>
    <typedef-decl name='tripod_channel_kind' type-id='type-id-43' id='type-id-45'/>
    <typedef-decl name='tripod_color' type-id='type-id-44' id='type-id-46'/>
    <function-decl name='tripod_channel_cell' mangled-name='tripod_channel_cell' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_channel_cell'>
      <parameter type-id='type-id-45' name='kind'/>
      <return type-id='type-id-6'/>
    </function-decl>
    <function-decl name='tripod_channels' mangled-name='tripod_channels' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_channels'>
      <parameter type-id='type-id-30' name='ctx'/>
      <parameter type-id='type-id-28' name='picture'/>
      <parameter type-id='type-id-46' name='order'/>
      <parameter type-id='type-id-45' name='kind'/>
      <parameter type-id='type-id-28' name='sums'/>
      <return type-id='type-id-24'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/detect/detector.c' language='LANG_C11'>
    <type-decl name='double' size-in-bits='64' id='type-id-47'/>
    <type-decl name='float' size-in-bits='32' id='type-id-48'/>
    <class-decl name='tripod_detection' size-in-bits='160' is-struct='yes' visibility='default' id='type-id-49'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='left' type-id='type-id-48' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='top' type-id='type-id-48' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='width' type-id='type-id-48' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='height' type-id='type-id-48' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='score' type-id='type-id-48' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tripod_model_info' size-in-bits='192' is-struct='yes' visibility='default' id='type-id-50'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='channels' type-id='type-id-45' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='window_width' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='window_height' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='object_width' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='object_height' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='trees' type-id='type-id-6' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tripod_search' size-in-bits='320' is-struct='yes' visibility='default' id='type-id-51'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='min_height' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='max_height' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='min_score' type-id='type-id-47' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='overlap' type-id='type-id-47' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='mask' type-id='type-id-28' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='tripod_detection' type-id='type-id-49' id='type-id-52'/>
    <typedef-decl name='tripod_detector' type-id='type-id-53' id='type-id-54'/>
    <typedef-decl name='tripod_model_info' type-id='type-id-50' id='type-id-55'/>
    <typedef-decl name='tripod_search' type-id='type-id-51' id='type-id-56'/>
    <qualified-type-def type-id='type-id-52' const='yes' id='type-id-57'/>
    <pointer-type-def type-id='type-id-57' size-in-bits='64' id='type-id-58'/>
    <pointer-type-def type-id='type-id-58' size-in-bits='64' id='type-id-59'/>
    <qualified-type-def type-id='type-id-54' const='yes' id='type-id-60'/>
    <pointer-type-def type-id='type-id-60' size-in-bits='64' id='type-id-61'/>
    <qualified-type-def type-id='type-id-55' const='yes' id='type-id-62'/>
    <pointer-type-def type-id='type-id-62' size-in-bits='64' id='type-id-63'/>
    <qualified-type-def type-id='type-id-56' const='yes' id='type-id-64'/>
    <pointer-type-def type-id='type-id-64' size-in-bits='64' id='type-id-65'/>
    <pointer-type-def type-id='type-id-54' size-in-bits='64' id='type-id-66'/>
    <pointer-type-def type-id='type-id-66' size-in-bits='64' id='type-id-67'/>
    <pointer-type-def type-id='type-id-56' size-in-bits='64' id='type-id-68'/>
    <function-decl name='tripod_search_defaults' mangled-name='tripod_search_defaults' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_search_defaults'>
      <parameter type-id='type-id-68' name='search'/>
      <parameter type-id='type-id-9' name='size'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_detector_create' mangled-name='tripod_detector_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_detector_create'>
      <parameter type-id='type-id-30' name='ctx'/>
      <parameter type-id='type-id-15' name='model'/>
      <parameter type-id='type-id-9' name='size'/>
      <parameter type-id='type-id-67' name='out'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_detector_model' mangled-name='tripod_detector_model' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_detector_model'>
      <parameter type-id='type-id-61' name='detector'/>
      <return type-id='type-id-63'/>
    </function-decl>
    <function-decl name='tripod_detector_destroy' mangled-name='tripod_detector_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_detector_destroy'>
      <parameter type-id='type-id-66' name='detector'/>
      <return type-id='type-id-31'/>
    </function-decl>
    <function-decl name='tripod_detect' mangled-name='tripod_detect' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_detect'>
      <parameter type-id='type-id-66' name='detector'/>
      <parameter type-id='type-id-28' name='picture'/>
      <parameter type-id='type-id-46' name='order'/>
      <parameter type-id='type-id-65' name='search'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_detect_in_channels' mangled-name='tripod_detect_in_channels' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_detect_in_channels'>
      <parameter type-id='type-id-66' name='detector'/>
      <parameter type-id='type-id-28' name='sums'/>
      <parameter type-id='type-id-9' name='octaves'/>
      <parameter type-id='type-id-16' name='width'/>
      <parameter type-id='type-id-16' name='height'/>
      <parameter type-id='type-id-65' name='search'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_detector_results' mangled-name='tripod_detector_results' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_detector_results'>
      <parameter type-id='type-id-66' name='detector'/>
      <parameter type-id='type-id-59' name='found'/>
      <parameter type-id='type-id-39' name='count'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <class-decl name='tripod_detector' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-53'/>
  </abi-instr>
  <abi-instr address-size='64' path='src/device/context.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='type-id-40' size-in-bits='256' id='type-id-69'>
      <subrange length='32' type-id='type-id-18' id='type-id-70'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='type-id-40' size-in-bits='4096' id='type-id-71'>
      <subrange length='512' type-id='type-id-18' id='type-id-72'/>
    </array-type-def>
    <class-decl name='tripod_context_params' size-in-bits='384' is-struct='yes' visibility='default' id='type-id-73'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='device' type-id='type-id-42' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='cpu_level' type-id='type-id-42' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='stream' type-id='type-id-15' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='threads' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='kernels_from' type-id='type-id-30' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tripod_device_info' size-in-bits='4544' is-struct='yes' visibility='default' id='type-id-74'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='kind' type-id='type-id-13' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='available' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='is_gpu' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='name' type-id='type-id-69' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='352'>
        <var-decl name='description' type-id='type-id-71' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4480'>
        <var-decl name='memory_bytes' type-id='type-id-10' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tripod_message' size-in-bits='4096' is-struct='yes' visibility='default' id='type-id-75'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='text' type-id='type-id-71' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='tripod_context_params' type-id='type-id-73' id='type-id-76'/>
    <typedef-decl name='tripod_device_info' type-id='type-id-74' id='type-id-77'/>
    <typedef-decl name='tripod_message' type-id='type-id-75' id='type-id-78'/>
    <qualified-type-def type-id='type-id-22' const='yes' id='type-id-79'/>
    <pointer-type-def type-id='type-id-79' size-in-bits='64' id='type-id-80'/>
    <qualified-type-def type-id='type-id-76' const='yes' id='type-id-81'/>
    <pointer-type-def type-id='type-id-81' size-in-bits='64' id='type-id-82'/>
    <qualified-type-def type-id='type-id-77' const='yes' id='type-id-83'/>
    <pointer-type-def type-id='type-id-83' size-in-bits='64' id='type-id-84'/>
    <pointer-type-def type-id='type-id-47' size-in-bits='64' id='type-id-85'/>
    <pointer-type-def type-id='type-id-30' size-in-bits='64' id='type-id-86'/>
    <pointer-type-def type-id='type-id-76' size-in-bits='64' id='type-id-87'/>
    <pointer-type-def type-id='type-id-78' size-in-bits='64' id='type-id-88'/>
    <function-decl name='tripod_context_defaults' mangled-name='tripod_context_defaults' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_context_defaults'>
      <parameter type-id='type-id-87' name='params'/>
      <parameter type-id='type-id-9' name='size'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_context_create' mangled-name='tripod_context_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_context_create'>
      <parameter type-id='type-id-82' name='params'/>
      <parameter type-id='type-id-86' name='out'/>
      <parameter type-id='type-id-88' name='why'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_context_destroy' mangled-name='tripod_context_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_context_destroy'>
      <parameter type-id='type-id-30' name='ctx'/>
      <return type-id='type-id-31'/>
    </function-decl>
    <function-decl name='tripod_context_message' mangled-name='tripod_context_message' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_context_message'>
      <parameter type-id='type-id-80' name='ctx'/>
      <return type-id='type-id-42'/>
    </function-decl>
    <function-decl name='tripod_context_device' mangled-name='tripod_context_device' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_context_device'>
      <parameter type-id='type-id-80' name='ctx'/>
      <return type-id='type-id-84'/>
    </function-decl>
    <function-decl name='tripod_context_threads' mangled-name='tripod_context_threads' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_context_threads'>
      <parameter type-id='type-id-80' name='ctx'/>
      <return type-id='type-id-6'/>
    </function-decl>
    <function-decl name='tripod_context_stream' mangled-name='tripod_context_stream' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_context_stream'>
      <parameter type-id='type-id-80' name='ctx'/>
      <return type-id='type-id-15'/>
    </function-decl>
    <function-decl name='tripod_context_set_stream' mangled-name='tripod_context_set_stream' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_context_set_stream'>
      <parameter type-id='type-id-30' name='ctx'/>
      <parameter type-id='type-id-15' name='stream'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_wait' mangled-name='tripod_wait' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_wait'>
      <parameter type-id='type-id-30' name='ctx'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_stopwatch_start' mangled-name='tripod_stopwatch_start' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_stopwatch_start'>
      <parameter type-id='type-id-30' name='ctx'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_stopwatch_stop' mangled-name='tripod_stopwatch_stop' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_stopwatch_stop'>
      <parameter type-id='type-id-30' name='ctx'/>
      <parameter type-id='type-id-85' name='seconds'/>
      <return type-id='type-id-24'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/device/devices.c' language='LANG_C11'>
    <pointer-type-def type-id='type-id-89' size-in-bits='64' id='type-id-90'/>
    <function-decl name='tripod_list_devices' mangled-name='tripod_list_devices' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_list_devices'>
      <parameter type-id='type-id-90' name='visit'/>
      <parameter type-id='type-id-15' name='user'/>
      <return type-id='type-id-31'/>
    </function-decl>
    <function-type size-in-bits='64' id='type-id-89'>
      <parameter type-id='type-id-84'/>
      <parameter type-id='type-id-15'/>
      <return type-id='type-id-31'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='src/device/memory.c' language='LANG_C11'>
    <pointer-type-def type-id='type-id-23' size-in-bits='64' id='type-id-91'/>
    <function-decl name='tripod_image_create' mangled-name='tripod_image_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_image_create'>
      <parameter type-id='type-id-30' name='ctx'/>
      <parameter type-id='type-id-16' name='width'/>
      <parameter type-id='type-id-16' name='height'/>
      <parameter type-id='type-id-14' name='depth'/>
      <parameter type-id='type-id-6' name='channels'/>
      <parameter type-id='type-id-91' name='out'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_image_create_pinned' mangled-name='tripod_image_create_pinned' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_image_create_pinned'>
      <parameter type-id='type-id-30' name='ctx'/>
      <parameter type-id='type-id-16' name='width'/>
      <parameter type-id='type-id-16' name='height'/>
      <parameter type-id='type-id-14' name='depth'/>
      <parameter type-id='type-id-6' name='channels'/>
      <parameter type-id='type-id-91' name='out'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_image_destroy' mangled-name='tripod_image_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_image_destroy'>
      <parameter type-id='type-id-30' name='ctx'/>
      <parameter type-id='type-id-91' name='image'/>
      <return type-id='type-id-31'/>
    </function-decl>
    <function-decl name='tripod_copy' mangled-name='tripod_copy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_copy'>
      <parameter type-id='type-id-30' name='ctx'/>
      <parameter type-id='type-id-28' name='src'/>
      <parameter type-id='type-id-28' name='dst'/>
      <return type-id='type-id-24'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/flatfield/describe.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='type-id-47' size-in-bits='256' id='type-id-92'>
      <subrange length='4' type-id='type-id-18' id='type-id-93'/>
    </array-type-def>
    <class-decl name='tripod_defect' size-in-bits='128' is-struct='yes' visibility='default' id='type-id-94'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='x' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='y' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='channel' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='is_hot' type-id='type-id-33' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tripod_flatfield_state' size-in-bits='2368' is-struct='yes' visibility='default' id='type-id-95'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='width' type-id='type-id-16' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='height' type-id='type-id-16' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='channels' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='depth' type-id='type-id-14' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='flats' type-id='type-id-16' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='darks' type-id='type-id-16' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='scenes' type-id='type-id-16' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='levels' type-id='type-id-92' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='saturated' type-id='type-id-47' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='scene_change' type-id='type-id-47' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='flat' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='dark' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1664'>
        <var-decl name='gain' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2112'>
        <var-decl name='defects' type-id='type-id-96' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2176'>
        <var-decl name='defect_count' type-id='type-id-9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2240'>
        <var-decl name='defect_ratio' type-id='type-id-47' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2304'>
        <var-decl name='tag' type-id='type-id-97' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__uint32_t' type-id='type-id-98' id='type-id-99'/>
    <typedef-decl name='tripod_defect' type-id='type-id-94' id='type-id-100'/>
    <typedef-decl name='tripod_flatfield_state' type-id='type-id-95' id='type-id-101'/>
    <typedef-decl name='uint32_t' type-id='type-id-99' id='type-id-97'/>
    <type-decl name='unsigned int' size-in-bits='32' id='type-id-98'/>
    <qualified-type-def type-id='type-id-100' const='yes' id='type-id-102'/>
    <pointer-type-def type-id='type-id-102' size-in-bits='64' id='type-id-96'/>
    <qualified-type-def type-id='type-id-101' const='yes' id='type-id-103'/>
    <pointer-type-def type-id='type-id-103' size-in-bits='64' id='type-id-104'/>
    <pointer-type-def type-id='type-id-104' size-in-bits='64' id='type-id-105'/>
    <function-decl name='tripod_flatfield_describe' mangled-name='tripod_flatfield_describe' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_flatfield_describe'>
      <parameter type-id='type-id-105' name='out'/>
      <return type-id='type-id-24'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/flatfield/estimate.c' language='LANG_C11'>
    <function-decl name='tripod_flatfield_add_scene' mangled-name='tripod_flatfield_add_scene' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_flatfield_add_scene'>
      <parameter type-id='type-id-28' name='frame'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_flatfield_estimate' mangled-name='tripod_flatfield_estimate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_flatfield_estimate'>
      <return type-id='type-id-24'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/flatfield/file.c' language='LANG_C11'>
    <pointer-type-def type-id='type-id-15' size-in-bits='64' id='type-id-106'/>
    <function-decl name='tripod_flatfield_save' mangled-name='tripod_flatfield_save' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_flatfield_save'>
      <parameter type-id='type-id-106' name='bytes'/>
      <parameter type-id='type-id-39' name='size'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_flatfield_load' mangled-name='tripod_flatfield_load' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_flatfield_load'>
      <parameter type-id='type-id-30' name='ctx'/>
      <parameter type-id='type-id-15' name='bytes'/>
      <parameter type-id='type-id-9' name='size'/>
      <return type-id='type-id-24'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/flatfield/flatfield.c' language='LANG_C11'>
    <class-decl name='tripod_flatfield_params' size-in-bits='128' is-struct='yes' visibility='default' id='type-id-107'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='defect_ratio' type-id='type-id-47' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='tripod_flatfield_params' type-id='type-id-107' id='type-id-108'/>
    <qualified-type-def type-id='type-id-108' const='yes' id='type-id-109'/>
    <pointer-type-def type-id='type-id-109' size-in-bits='64' id='type-id-110'/>
    <pointer-type-def type-id='type-id-108' size-in-bits='64' id='type-id-111'/>
    <function-decl name='tripod_flatfield_defaults' mangled-name='tripod_flatfield_defaults' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_flatfield_defaults'>
      <parameter type-id='type-id-111' name='params'/>
      <parameter type-id='type-id-9' name='size'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_flatfield_create' mangled-name='tripod_flatfield_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_flatfield_create'>
      <parameter type-id='type-id-30' name='ctx'/>
      <parameter type-id='type-id-110' name='given'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_flatfield_destroy' mangled-name='tripod_flatfield_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_flatfield_destroy'>
      <return type-id='type-id-31'/>
    </function-decl>
    <function-decl name='tripod_flatfield_set_tag' mangled-name='tripod_flatfield_set_tag' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_flatfield_set_tag'>
      <parameter type-id='type-id-97' name='tag'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_flatfield_add_flat' mangled-name='tripod_flatfield_add_flat' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_flatfield_add_flat'>
      <parameter type-id='type-id-28' name='frame'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_flatfield_add_dark' mangled-name='tripod_flatfield_add_dark' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_flatfield_add_dark'>
      <parameter type-id='type-id-28' name='frame'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_flatfield_apply' mangled-name='tripod_flatfield_apply' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_flatfield_apply'>
      <parameter type-id='type-id-28' name='frame'/>
      <parameter type-id='type-id-28' name='out'/>
      <return type-id='type-id-24'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/flow/corners.c' language='LANG_C11'>
    <class-decl name='tripod_corner_params' size-in-bits='256' is-struct='yes' visibility='default' id='type-id-112'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='quality' type-id='type-id-47' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='min_distance' type-id='type-id-47' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='count' type-id='type-id-6' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tripod_point' size-in-bits='64' is-struct='yes' visibility='default' id='type-id-113'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='x' type-id='type-id-48' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='y' type-id='type-id-48' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='tripod_corner_params' type-id='type-id-112' id='type-id-114'/>
    <typedef-decl name='tripod_point' type-id='type-id-113' id='type-id-115'/>
    <qualified-type-def type-id='type-id-114' const='yes' id='type-id-116'/>
    <pointer-type-def type-id='type-id-116' size-in-bits='64' id='type-id-117'/>
    <qualified-type-def type-id='type-id-115' const='yes' id='type-id-118'/>
    <pointer-type-def type-id='type-id-118' size-in-bits='64' id='type-id-119'/>
    <pointer-type-def type-id='type-id-119' size-in-bits='64' id='type-id-120'/>
    <pointer-type-def type-id='type-id-114' size-in-bits='64' id='type-id-121'/>
    <function-decl name='tripod_corner_defaults' mangled-name='tripod_corner_defaults' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_corner_defaults'>
      <parameter type-id='type-id-121' name='params'/>
      <parameter type-id='type-id-9' name='size'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_find_corners' mangled-name='tripod_find_corners' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_find_corners'>
      <parameter type-id='type-id-30' name='ctx'/>
      <parameter type-id='type-id-28' name='gray'/>
      <parameter type-id='type-id-28' name='mask'/>
      <parameter type-id='type-id-117' name='given'/>
      <parameter type-id='type-id-120' name='corners'/>
      <parameter type-id='type-id-39' name='count'/>
      <return type-id='type-id-24'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/flow/dense.c' language='LANG_C11'>
    <enum-decl name='tripod_flow_method' id='type-id-122'>
      <underlying-type type-id='type-id-2'/>
      <enumerator name='TRIPOD_FLOW_DIS' value='0'/>
      <enumerator name='TRIPOD_FLOW_DIS_FAST' value='1'/>
      <enumerator name='TRIPOD_FLOW_DIS_ACCURATE' value='2'/>
      <enumerator name='TRIPOD_FLOW_LK' value='3'/>
    </enum-decl>
    <class-decl name='tripod_flow_params' size-in-bits='384' is-struct='yes' visibility='default' id='type-id-123'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='black' type-id='type-id-47' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='white' type-id='type-id-47' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='method' type-id='type-id-124' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='order' type-id='type-id-46' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='window' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='levels' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='iterations' type-id='type-id-6' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='tripod_flow' type-id='type-id-125' id='type-id-126'/>
    <typedef-decl name='tripod_flow_method' type-id='type-id-122' id='type-id-124'/>
    <typedef-decl name='tripod_flow_params' type-id='type-id-123' id='type-id-127'/>
    <qualified-type-def type-id='type-id-127' const='yes' id='type-id-128'/>
    <pointer-type-def type-id='type-id-128' size-in-bits='64' id='type-id-129'/>
    <pointer-type-def type-id='type-id-126' size-in-bits='64' id='type-id-130'/>
    <pointer-type-def type-id='type-id-130' size-in-bits='64' id='type-id-131'/>
    <pointer-type-def type-id='type-id-127' size-in-bits='64' id='type-id-132'/>
    <class-decl name='tripod_flow' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-125'/>
    <function-decl name='tripod_flow_defaults' mangled-name='tripod_flow_defaults' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_flow_defaults'>
      <parameter type-id='type-id-132' name='params'/>
      <parameter type-id='type-id-9' name='size'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_flow_create' mangled-name='tripod_flow_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_flow_create'>
      <parameter type-id='type-id-30' name='ctx'/>
      <parameter type-id='type-id-129' name='given'/>
      <parameter type-id='type-id-131' name='out'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_flow_destroy' mangled-name='tripod_flow_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_flow_destroy'>
      <parameter type-id='type-id-130' name='flow'/>
      <return type-id='type-id-31'/>
    </function-decl>
    <function-decl name='tripod_flow_compute' mangled-name='tripod_flow_compute' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_flow_compute'>
      <parameter type-id='type-id-130' name='flow'/>
      <parameter type-id='type-id-28' name='a'/>
      <parameter type-id='type-id-28' name='b'/>
      <parameter type-id='type-id-28' name='initial'/>
      <parameter type-id='type-id-28' name='field'/>
      <parameter type-id='type-id-28' name='errors'/>
      <return type-id='type-id-24'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/flow/levels.c' language='LANG_C11'>
    <class-decl name='tripod_pyramid_params' size-in-bits='256' is-struct='yes' visibility='default' id='type-id-133'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='black' type-id='type-id-47' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='white' type-id='type-id-47' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='levels' type-id='type-id-6' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='tripod_pyramid' type-id='type-id-134' id='type-id-135'/>
    <typedef-decl name='tripod_pyramid_params' type-id='type-id-133' id='type-id-136'/>
    <qualified-type-def type-id='type-id-136' const='yes' id='type-id-137'/>
    <pointer-type-def type-id='type-id-137' size-in-bits='64' id='type-id-138'/>
    <pointer-type-def type-id='type-id-135' size-in-bits='64' id='type-id-139'/>
    <pointer-type-def type-id='type-id-139' size-in-bits='64' id='type-id-140'/>
    <pointer-type-def type-id='type-id-136' size-in-bits='64' id='type-id-141'/>
    <function-decl name='tripod_pyramid_defaults' mangled-name='tripod_pyramid_defaults' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_pyramid_defaults'>
      <parameter type-id='type-id-141' name='params'/>
      <parameter type-id='type-id-9' name='size'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_pyramid_create' mangled-name='tripod_pyramid_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_pyramid_create'>
      <parameter type-id='type-id-30' name='ctx'/>
      <parameter type-id='type-id-138' name='given'/>
      <parameter type-id='type-id-140' name='out'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_pyramid_destroy' mangled-name='tripod_pyramid_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_pyramid_destroy'>
      <parameter type-id='type-id-139' name='pyramid'/>
      <return type-id='type-id-31'/>
    </function-decl>
    <function-decl name='tripod_pyramid_build' mangled-name='tripod_pyramid_build' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_pyramid_build'>
      <parameter type-id='type-id-139' name='pyramid'/>
      <parameter type-id='type-id-28' name='picture'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <class-decl name='tripod_pyramid' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-134'/>
  </abi-instr>
  <abi-instr address-size='64' path='src/flow/points.c' language='LANG_C11'>
    <enum-decl name='tripod_error_measure' id='type-id-142'>
      <underlying-type type-id='type-id-2'/>
      <enumerator name='TRIPOD_MEAN_DIFFERENCE' value='0'/>
      <enumerator name='TRIPOD_LEAST_EIGENVALUE' value='1'/>
    </enum-decl>
    <class-decl name='tripod_point_params' size-in-bits='448' is-struct='yes' visibility='default' id='type-id-143'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='stop_distance' type-id='type-id-47' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='min_eigenvalue' type-id='type-id-47' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='check_distance' type-id='type-id-47' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='window_width' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='window_height' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='iterations' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='352'>
        <var-decl name='check' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='has_guesses' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='416'>
        <var-decl name='error_measure' type-id='type-id-144' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='tripod_error_measure' type-id='type-id-142' id='type-id-144'/>
    <typedef-decl name='tripod_point_params' type-id='type-id-143' id='type-id-145'/>
    <qualified-type-def type-id='type-id-145' const='yes' id='type-id-146'/>
    <pointer-type-def type-id='type-id-146' size-in-bits='64' id='type-id-147'/>
    <qualified-type-def type-id='type-id-135' const='yes' id='type-id-148'/>
    <pointer-type-def type-id='type-id-148' size-in-bits='64' id='type-id-149'/>
    <pointer-type-def type-id='type-id-145' size-in-bits='64' id='type-id-150'/>
    <function-decl name='tripod_point_defaults' mangled-name='tripod_point_defaults' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_point_defaults'>
      <parameter type-id='type-id-150' name='params'/>
      <parameter type-id='type-id-9' name='size'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_track_points' mangled-name='tripod_track_points' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_track_points'>
      <parameter type-id='type-id-149' name='from'/>
      <parameter type-id='type-id-149' name='to'/>
      <parameter type-id='type-id-147' name='given'/>
      <parameter type-id='type-id-28' name='points'/>
      <parameter type-id='type-id-28' name='found'/>
      <parameter type-id='type-id-28' name='status'/>
      <parameter type-id='type-id-28' name='errors'/>
      <return type-id='type-id-24'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/integral/integral.c' language='LANG_C11'>
    <function-decl name='tripod_integral' mangled-name='tripod_integral' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_integral'>
      <parameter type-id='type-id-30' name='ctx'/>
      <parameter type-id='type-id-28' name='src'/>
      <parameter type-id='type-id-16' name='planes'/>
      <parameter type-id='type-id-28' name='sums'/>
      <return type-id='type-id-24'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/pixel/arithmetic.c' language='LANG_C11'>
    <function-decl name='tripod_convert' mangled-name='tripod_convert' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_convert'>
      <parameter type-id='type-id-30' name='ctx'/>
      <parameter type-id='type-id-28' name='src'/>
      <parameter type-id='type-id-47' name='scale'/>
      <parameter type-id='type-id-47' name='offset'/>
      <parameter type-id='type-id-28' name='dst'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_multiply' mangled-name='tripod_multiply' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_multiply'>
      <parameter type-id='type-id-30' name='ctx'/>
      <parameter type-id='type-id-28' name='a'/>
      <parameter type-id='type-id-28' name='b'/>
      <parameter type-id='type-id-47' name='scale'/>
      <parameter type-id='type-id-28' name='dst'/>
      <return type-id='type-id-24'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/pixel/color.c' language='LANG_C11'>
    <class-decl name='tripod_frame' size-in-bits='1408' is-struct='yes' visibility='default' id='type-id-151'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='color' type-id='type-id-46' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='planes' type-id='type-id-152' visibility='default'/>
      </data-member>
    </class-decl>
    <array-type-def dimensions='1' type-id='type-id-23' size-in-bits='1344' id='type-id-152'>
      <subrange length='3' type-id='type-id-18' id='type-id-153'/>
    </array-type-def>
    <typedef-decl name='tripod_frame' type-id='type-id-151' id='type-id-154'/>
    <qualified-type-def type-id='type-id-154' const='yes' id='type-id-155'/>
    <pointer-type-def type-id='type-id-155' size-in-bits='64' id='type-id-156'/>
    <function-decl name='tripod_gray' mangled-name='tripod_gray' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_gray'>
      <parameter type-id='type-id-30' name='ctx'/>
      <parameter type-id='type-id-28' name='src'/>
      <parameter type-id='type-id-46' name='order'/>
      <parameter type-id='type-id-28' name='gray'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_luv' mangled-name='tripod_luv' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_luv'>
      <parameter type-id='type-id-30' name='ctx'/>
      <parameter type-id='type-id-28' name='src'/>
      <parameter type-id='type-id-46' name='order'/>
      <parameter type-id='type-id-28' name='luv'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_from_yuv' mangled-name='tripod_from_yuv' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_from_yuv'>
      <parameter type-id='type-id-30' name='ctx'/>
      <parameter type-id='type-id-156' name='src'/>
      <parameter type-id='type-id-46' name='order'/>
      <parameter type-id='type-id-28' name='dst'/>
      <return type-id='type-id-24'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/pixel/layout.c' language='LANG_C11'>
    <qualified-type-def type-id='type-id-47' const='yes' id='type-id-157'/>
    <pointer-type-def type-id='type-id-157' size-in-bits='64' id='type-id-158'/>
    <function-decl name='tripod_fill' mangled-name='tripod_fill' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_fill'>
      <parameter type-id='type-id-30' name='ctx'/>
      <parameter type-id='type-id-158' name='values'/>
      <parameter type-id='type-id-28' name='dst'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_transpose' mangled-name='tripod_transpose' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_transpose'>
      <parameter type-id='type-id-30' name='ctx'/>
      <parameter type-id='type-id-28' name='src'/>
      <parameter type-id='type-id-28' name='dst'/>
      <return type-id='type-id-24'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/pixel/pyramid.c' language='LANG_C11'>
    <function-decl name='tripod_pyr_down' mangled-name='tripod_pyr_down' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_pyr_down'>
      <parameter type-id='type-id-30' name='ctx'/>
      <parameter type-id='type-id-28' name='src'/>
      <parameter type-id='type-id-28' name='dst'/>
      <return type-id='type-id-24'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/pixel/resize.c' language='LANG_C11'>
    <enum-decl name='tripod_filter' id='type-id-159'>
      <underlying-type type-id='type-id-2'/>
      <enumerator name='TRIPOD_AREA' value='0'/>
      <enumerator name='TRIPOD_BILINEAR' value='1'/>
    </enum-decl>
    <typedef-decl name='tripod_filter' type-id='type-id-159' id='type-id-160'/>
    <function-decl name='tripod_resize' mangled-name='tripod_resize' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_resize'>
      <parameter type-id='type-id-30' name='ctx'/>
      <parameter type-id='type-id-28' name='src'/>
      <parameter type-id='type-id-160' name='filter'/>
      <parameter type-id='type-id-28' name='dst'/>
      <return type-id='type-id-24'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/reduce/axes.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='type-id-16' size-in-bits='1024' id='type-id-161'>
      <subrange length='16' type-id='type-id-18' id='type-id-162'/>
    </array-type-def>
    <class-decl name='tripod_tensor' size-in-bits='2304' is-struct='yes' visibility='default' id='type-id-163'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='device' type-id='type-id-13' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='depth' type-id='type-id-14' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='rank' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='memory' type-id='type-id-15' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='offset' type-id='type-id-9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='shape' type-id='type-id-161' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='strides' type-id='type-id-161' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='tripod_tensor' type-id='type-id-163' id='type-id-164'/>
    <function-decl name='tripod_image_as_tensor' mangled-name='tripod_image_as_tensor' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_image_as_tensor'>
      <parameter type-id='type-id-28' name='image'/>
      <return type-id='type-id-164'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/reduce/operator.c' language='LANG_C11'>
    <class-decl name='tripod_operator_params' size-in-bits='320' is-struct='yes' visibility='default' id='type-id-165'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='depth' type-id='type-id-14' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='function' type-id='type-id-166' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='user' type-id='type-id-15' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='expression' type-id='type-id-42' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='tripod_operator' type-id='type-id-167' id='type-id-168'/>
    <typedef-decl name='tripod_operator_params' type-id='type-id-165' id='type-id-169'/>
    <qualified-type-def type-id='type-id-169' const='yes' id='type-id-170'/>
    <pointer-type-def type-id='type-id-170' size-in-bits='64' id='type-id-171'/>
    <qualified-type-def type-id='type-id-164' const='yes' id='type-id-172'/>
    <pointer-type-def type-id='type-id-172' size-in-bits='64' id='type-id-173'/>
    <pointer-type-def type-id='type-id-168' size-in-bits='64' id='type-id-174'/>
    <pointer-type-def type-id='type-id-174' size-in-bits='64' id='type-id-175'/>
    <pointer-type-def type-id='type-id-169' size-in-bits='64' id='type-id-176'/>
    <pointer-type-def type-id='type-id-177' size-in-bits='64' id='type-id-166'/>
    <class-decl name='tripod_operator' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-167'/>
    <function-decl name='tripod_operator_defaults' mangled-name='tripod_operator_defaults' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_operator_defaults'>
      <parameter type-id='type-id-176' name='params'/>
      <parameter type-id='type-id-9' name='size'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_operator_create' mangled-name='tripod_operator_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_operator_create'>
      <parameter type-id='type-id-30' name='ctx'/>
      <parameter type-id='type-id-171' name='given'/>
      <parameter type-id='type-id-175' name='out'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_operator_destroy' mangled-name='tripod_operator_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_operator_destroy'>
      <parameter type-id='type-id-174' name='op'/>
      <return type-id='type-id-31'/>
    </function-decl>
    <function-decl name='tripod_operator_reduce' mangled-name='tripod_operator_reduce' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_operator_reduce'>
      <parameter type-id='type-id-174' name='op'/>
      <parameter type-id='type-id-173' name='src'/>
      <parameter type-id='type-id-173' name='dst'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-type size-in-bits='64' id='type-id-177'>
      <parameter type-id='type-id-15'/>
      <parameter type-id='type-id-15'/>
      <parameter type-id='type-id-15'/>
      <return type-id='type-id-31'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='src/reduce/reduce.c' language='LANG_C11'>
    <enum-decl name='tripod_reduction' id='type-id-178'>
      <underlying-type type-id='type-id-2'/>
      <enumerator name='TRIPOD_SUM' value='0'/>
      <enumerator name='TRIPOD_MEAN' value='1'/>
      <enumerator name='TRIPOD_MIN' value='2'/>
      <enumerator name='TRIPOD_MAX' value='3'/>
      <enumerator name='TRIPOD_PRODUCT' value='4'/>
      <enumerator name='TRIPOD_SUM_OF_SQUARES' value='5'/>
    </enum-decl>
    <typedef-decl name='tripod_reduction' type-id='type-id-178' id='type-id-179'/>
    <function-decl name='tripod_reduce_tensor' mangled-name='tripod_reduce_tensor' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_reduce_tensor'>
      <parameter type-id='type-id-30' name='ctx'/>
      <parameter type-id='type-id-173' name='src'/>
      <parameter type-id='type-id-179' name='reduction'/>
      <parameter type-id='type-id-173' name='dst'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_reduce' mangled-name='tripod_reduce' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_reduce'>
      <parameter type-id='type-id-30' name='ctx'/>
      <parameter type-id='type-id-28' name='src'/>
      <parameter type-id='type-id-179' name='reduction'/>
      <parameter type-id='type-id-28' name='dst'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_copy_channel' mangled-name='tripod_copy_channel' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_copy_channel'>
      <parameter type-id='type-id-30' name='ctx'/>
      <parameter type-id='type-id-28' name='src'/>
      <parameter type-id='type-id-6' name='from'/>
      <parameter type-id='type-id-28' name='dst'/>
      <parameter type-id='type-id-6' name='to'/>
      <return type-id='type-id-24'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/train/trainer.c' language='LANG_C11'>
    <class-decl name='tripod_trainer_params' size-in-bits='384' is-struct='yes' visibility='default' id='type-id-180'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='seed' type-id='type-id-10' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='object_width' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='object_height' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='trees' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='rounds' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='progress' type-id='type-id-181' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='user' type-id='type-id-15' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tripod_training' size-in-bits='448' is-struct='yes' visibility='default' id='type-id-182'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='round' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='trees' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='positives' type-id='type-id-16' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='negatives' type-id='type-id-16' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='model' type-id='type-id-15' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='model_size' type-id='type-id-9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='recall' type-id='type-id-47' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='false_per_picture' type-id='type-id-47' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='tripod_trainer' type-id='type-id-183' id='type-id-184'/>
    <typedef-decl name='tripod_trainer_params' type-id='type-id-180' id='type-id-185'/>
    <typedef-decl name='tripod_training' type-id='type-id-182' id='type-id-186'/>
    <qualified-type-def type-id='type-id-185' const='yes' id='type-id-187'/>
    <pointer-type-def type-id='type-id-187' size-in-bits='64' id='type-id-188'/>
    <qualified-type-def type-id='type-id-186' const='yes' id='type-id-189'/>
    <pointer-type-def type-id='type-id-189' size-in-bits='64' id='type-id-190'/>
    <pointer-type-def type-id='type-id-190' size-in-bits='64' id='type-id-191'/>
    <pointer-type-def type-id='type-id-192' size-in-bits='64' id='type-id-181'/>
    <pointer-type-def type-id='type-id-184' size-in-bits='64' id='type-id-193'/>
    <pointer-type-def type-id='type-id-193' size-in-bits='64' id='type-id-194'/>
    <pointer-type-def type-id='type-id-185' size-in-bits='64' id='type-id-195'/>
    <function-decl name='tripod_trainer_defaults' mangled-name='tripod_trainer_defaults' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_trainer_defaults'>
      <parameter type-id='type-id-195' name='params'/>
      <parameter type-id='type-id-9' name='size'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_trainer_create' mangled-name='tripod_trainer_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_trainer_create'>
      <parameter type-id='type-id-30' name='ctx'/>
      <parameter type-id='type-id-188' name='params'/>
      <parameter type-id='type-id-194' name='out'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_trainer_destroy' mangled-name='tripod_trainer_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_trainer_destroy'>
      <parameter type-id='type-id-193' name='trainer'/>
      <return type-id='type-id-31'/>
    </function-decl>
    <function-decl name='tripod_trainer_add_positive' mangled-name='tripod_trainer_add_positive' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_trainer_add_positive'>
      <parameter type-id='type-id-193' name='trainer'/>
      <parameter type-id='type-id-28' name='picture'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_trainer_add_negative' mangled-name='tripod_trainer_add_negative' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_trainer_add_negative'>
      <parameter type-id='type-id-193' name='trainer'/>
      <parameter type-id='type-id-28' name='picture'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_trainer_learn' mangled-name='tripod_trainer_learn' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_trainer_learn'>
      <parameter type-id='type-id-193' name='trainer'/>
      <parameter type-id='type-id-191' name='state'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <class-decl name='tripod_trainer' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-183'/>
    <function-type size-in-bits='64' id='type-id-192'>
      <parameter type-id='type-id-15'/>
      <parameter type-id='type-id-6'/>
      <parameter type-id='type-id-6'/>
      <return type-id='type-id-6'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='src/watch/own_counter.c' language='LANG_C11'>
    <enum-decl name='tripod_anchor' id='type-id-196'>
      <underlying-type type-id='type-id-2'/>
      <enumerator name='TRIPOD_ANCHOR_FEET' value='0'/>
      <enumerator name='TRIPOD_ANCHOR_CENTRE' value='1'/>
    </enum-decl>
    <enum-decl name='tripod_direction' id='type-id-197'>
      <underlying-type type-id='type-id-2'/>
      <enumerator name='TRIPOD_TO_LEFT' value='0'/>
      <enumerator name='TRIPOD_TO_RIGHT' value='1'/>
    </enum-decl>
    <class-decl name='tripod_count_result' size-in-bits='768' is-struct='yes' visibility='default' id='type-id-198'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='crossings' type-id='type-id-199' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='crossing_count' type-id='type-id-9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='visits' type-id='type-id-200' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='visit_count' type-id='type-id-9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='crossing_classes' type-id='type-id-201' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='visit_classes' type-id='type-id-201' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='lines' type-id='type-id-202' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='line_count' type-id='type-id-9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='zones' type-id='type-id-203' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='zone_count' type-id='type-id-9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='ongoing' type-id='type-id-200' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='ongoing_count' type-id='type-id-9' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tripod_counter_params' size-in-bits='640' is-struct='yes' visibility='default' id='type-id-204'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='width' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='height' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='lines' type-id='type-id-205' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='line_count' type-id='type-id-9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='zones' type-id='type-id-206' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='zone_count' type-id='type-id-9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='line_names' type-id='type-id-207' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='zone_names' type-id='type-id-207' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='anchor' type-id='type-id-208' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='lost_time' type-id='type-id-47' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tripod_crossing' size-in-bits='256' is-struct='yes' visibility='default' id='type-id-209'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='frame' type-id='type-id-16' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='track' type-id='type-id-16' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='time_s' type-id='type-id-47' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='line' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='direction' type-id='type-id-210' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tripod_line' size-in-bits='256' is-struct='yes' visibility='default' id='type-id-211'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='x0' type-id='type-id-47' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='y0' type-id='type-id-47' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='x1' type-id='type-id-47' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='y1' type-id='type-id-47' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tripod_line_totals' size-in-bits='128' is-struct='yes' visibility='default' id='type-id-212'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='left' type-id='type-id-16' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='right' type-id='type-id-16' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tripod_polygon' size-in-bits='128' is-struct='yes' visibility='default' id='type-id-213'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='xy' type-id='type-id-158' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='corners' type-id='type-id-9' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tripod_sighting' size-in-bits='384' is-struct='yes' visibility='default' id='type-id-214'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='frame' type-id='type-id-16' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='track' type-id='type-id-16' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='time_s' type-id='type-id-47' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='box' type-id='type-id-52' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='352'>
        <var-decl name='was_seen' type-id='type-id-33' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tripod_tracked_frame' size-in-bits='448' is-struct='yes' visibility='default' id='type-id-215'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='frame' type-id='type-id-16' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='time_s' type-id='type-id-47' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='sightings' type-id='type-id-216' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='classes' type-id='type-id-201' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='sighting_count' type-id='type-id-9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='ended' type-id='type-id-217' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='ended_count' type-id='type-id-9' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tripod_visit' size-in-bits='256' is-struct='yes' visibility='default' id='type-id-218'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='track' type-id='type-id-16' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='enter_s' type-id='type-id-47' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='leave_s' type-id='type-id-47' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='zone' type-id='type-id-33' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tripod_zone_totals' size-in-bits='192' is-struct='yes' visibility='default' id='type-id-219'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='visits' type-id='type-id-16' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='seconds' type-id='type-id-47' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='inside' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='most_inside' type-id='type-id-33' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='tripod_anchor' type-id='type-id-196' id='type-id-208'/>
    <typedef-decl name='tripod_count_result' type-id='type-id-198' id='type-id-220'/>
    <typedef-decl name='tripod_counter' type-id='type-id-221' id='type-id-222'/>
    <typedef-decl name='tripod_counter_params' type-id='type-id-204' id='type-id-223'/>
    <typedef-decl name='tripod_crossing' type-id='type-id-209' id='type-id-224'/>
    <typedef-decl name='tripod_direction' type-id='type-id-197' id='type-id-210'/>
    <typedef-decl name='tripod_line' type-id='type-id-211' id='type-id-225'/>
    <typedef-decl name='tripod_line_totals' type-id='type-id-212' id='type-id-226'/>
    <typedef-decl name='tripod_polygon' type-id='type-id-213' id='type-id-227'/>
    <typedef-decl name='tripod_sighting' type-id='type-id-214' id='type-id-228'/>
    <typedef-decl name='tripod_tracked_frame' type-id='type-id-215' id='type-id-229'/>
    <typedef-decl name='tripod_visit' type-id='type-id-218' id='type-id-230'/>
    <typedef-decl name='tripod_zone_totals' type-id='type-id-219' id='type-id-231'/>
    <qualified-type-def type-id='type-id-42' const='yes' id='type-id-232'/>
    <pointer-type-def type-id='type-id-232' size-in-bits='64' id='type-id-207'/>
    <qualified-type-def type-id='type-id-33' const='yes' id='type-id-233'/>
    <pointer-type-def type-id='type-id-233' size-in-bits='64' id='type-id-201'/>
    <qualified-type-def type-id='type-id-16' const='yes' id='type-id-234'/>
    <pointer-type-def type-id='type-id-234' size-in-bits='64' id='type-id-217'/>
    <qualified-type-def type-id='type-id-220' const='yes' id='type-id-235'/>
    <pointer-type-def type-id='type-id-235' size-in-bits='64' id='type-id-236'/>
    <pointer-type-def type-id='type-id-236' size-in-bits='64' id='type-id-237'/>
    <qualified-type-def type-id='type-id-223' const='yes' id='type-id-238'/>
    <pointer-type-def type-id='type-id-238' size-in-bits='64' id='type-id-239'/>
    <qualified-type-def type-id='type-id-224' const='yes' id='type-id-240'/>
    <pointer-type-def type-id='type-id-240' size-in-bits='64' id='type-id-199'/>
    <qualified-type-def type-id='type-id-225' const='yes' id='type-id-241'/>
    <pointer-type-def type-id='type-id-241' size-in-bits='64' id='type-id-205'/>
    <qualified-type-def type-id='type-id-226' const='yes' id='type-id-242'/>
    <pointer-type-def type-id='type-id-242' size-in-bits='64' id='type-id-202'/>
    <qualified-type-def type-id='type-id-227' const='yes' id='type-id-243'/>
    <pointer-type-def type-id='type-id-243' size-in-bits='64' id='type-id-206'/>
    <qualified-type-def type-id='type-id-228' const='yes' id='type-id-244'/>
    <pointer-type-def type-id='type-id-244' size-in-bits='64' id='type-id-216'/>
    <qualified-type-def type-id='type-id-229' const='yes' id='type-id-245'/>
    <pointer-type-def type-id='type-id-245' size-in-bits='64' id='type-id-246'/>
    <qualified-type-def type-id='type-id-230' const='yes' id='type-id-247'/>
    <pointer-type-def type-id='type-id-247' size-in-bits='64' id='type-id-200'/>
    <qualified-type-def type-id='type-id-231' const='yes' id='type-id-248'/>
    <pointer-type-def type-id='type-id-248' size-in-bits='64' id='type-id-203'/>
    <pointer-type-def type-id='type-id-222' size-in-bits='64' id='type-id-249'/>
    <pointer-type-def type-id='type-id-249' size-in-bits='64' id='type-id-250'/>
    <pointer-type-def type-id='type-id-223' size-in-bits='64' id='type-id-251'/>
    <class-decl name='tripod_counter' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-221'/>
    <function-decl name='tripod_counter_defaults' mangled-name='tripod_counter_defaults' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_counter_defaults'>
      <parameter type-id='type-id-251' name='params'/>
      <parameter type-id='type-id-9' name='size'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_counter_create' mangled-name='tripod_counter_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_counter_create'>
      <parameter type-id='type-id-30' name='ctx'/>
      <parameter type-id='type-id-239' name='params'/>
      <parameter type-id='type-id-250' name='out'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_counter_destroy' mangled-name='tripod_counter_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_counter_destroy'>
      <parameter type-id='type-id-249' name='counter'/>
      <return type-id='type-id-31'/>
    </function-decl>
    <function-decl name='tripod_counter_push' mangled-name='tripod_counter_push' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_counter_push'>
      <parameter type-id='type-id-249' name='counter'/>
      <parameter type-id='type-id-246' name='frame'/>
      <parameter type-id='type-id-237' name='result'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_counter_flush' mangled-name='tripod_counter_flush' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_counter_flush'>
      <parameter type-id='type-id-249' name='counter'/>
      <parameter type-id='type-id-237' name='result'/>
      <return type-id='type-id-24'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/watch/watcher.c' language='LANG_C11'>
    <enum-decl name='tripod_event_source' id='type-id-252'>
      <underlying-type type-id='type-id-2'/>
      <enumerator name='TRIPOD_EVENTS_FROM_MOTION' value='0'/>
      <enumerator name='TRIPOD_EVENTS_FROM_OBJECTS' value='1'/>
    </enum-decl>
    <enum-decl name='tripod_track_source' id='type-id-253'>
      <underlying-type type-id='type-id-2'/>
      <enumerator name='TRIPOD_TRACK_MOTION' value='0'/>
      <enumerator name='TRIPOD_TRACK_DETECTOR' value='1'/>
      <enumerator name='TRIPOD_TRACK_GIVEN' value='2'/>
      <enumerator name='TRIPOD_TRACK_OBJECTS' value='3'/>
    </enum-decl>
    <class-decl name='tripod_event' size-in-bits='512' is-struct='yes' visibility='default' id='type-id-254'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='number' type-id='type-id-16' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='start_s' type-id='type-id-47' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='end_s' type-id='type-id-47' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='first_frame' type-id='type-id-16' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='last_frame' type-id='type-id-16' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='left' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='352'>
        <var-decl name='top' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='width' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='416'>
        <var-decl name='height' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='most_objects' type-id='type-id-33' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tripod_found' size-in-bits='192' is-struct='yes' visibility='default' id='type-id-255'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='boxes' type-id='type-id-58' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='classes' type-id='type-id-201' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='count' type-id='type-id-9' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tripod_watch_result' size-in-bits='1856' is-struct='yes' visibility='default' id='type-id-256'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='frame' type-id='type-id-16' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='objects' type-id='type-id-37' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='object_count' type-id='type-id-9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='ended' type-id='type-id-257' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='ongoing' type-id='type-id-257' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='settled_frame' type-id='type-id-16' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='track_count' type-id='type-id-16' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='sightings' type-id='type-id-216' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='sighting_count' type-id='type-id-9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='crossings' type-id='type-id-199' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='crossing_count' type-id='type-id-9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='visits' type-id='type-id-200' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='visit_count' type-id='type-id-9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='lines' type-id='type-id-202' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='line_count' type-id='type-id-9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='zones' type-id='type-id-203' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='zone_count' type-id='type-id-9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='sighting_classes' type-id='type-id-201' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='crossing_classes' type-id='type-id-201' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='visit_classes' type-id='type-id-201' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='found' type-id='type-id-258' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1472'>
        <var-decl name='is_at_rest' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1536'>
        <var-decl name='tracked' type-id='type-id-246' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1600'>
        <var-decl name='tracked_count' type-id='type-id-9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1664'>
        <var-decl name='present' type-id='type-id-258' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tripod_watcher_params' size-in-bits='1728' is-struct='yes' visibility='default' id='type-id-259'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='seed' type-id='type-id-10' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='sensitivity' type-id='type-id-47' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='min_size' type-id='type-id-47' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='min_event_length' type-id='type-id-47' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='time_post_event' type-id='type-id-47' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='hold_time' type-id='type-id-47' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='look_ahead' type-id='type-id-47' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='ignore' type-id='type-id-206' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='ignore_count' type-id='type-id-9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='lines' type-id='type-id-205' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='line_count' type-id='type-id-9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='zones' type-id='type-id-206' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='zone_count' type-id='type-id-9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='detector' type-id='type-id-66' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='source' type-id='type-id-260' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='992'>
        <var-decl name='min_height' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='line_names' type-id='type-id-207' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='zone_names' type-id='type-id-207' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='pixel_aspect' type-id='type-id-47' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='anchor' type-id='type-id-208' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1248'>
        <var-decl name='events' type-id='type-id-261' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='event_zones' type-id='type-id-206' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='event_zone_count' type-id='type-id-9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1408'>
        <var-decl name='max_objects' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1440'>
        <var-decl name='analysis_size' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1472'>
        <var-decl name='finder' type-id='type-id-262' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1536'>
        <var-decl name='finder_user' type-id='type-id-15' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1600'>
        <var-decl name='finder_width' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1632'>
        <var-decl name='finder_height' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1664'>
        <var-decl name='keeps_unnamed' type-id='type-id-6' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='tripod_event' type-id='type-id-254' id='type-id-263'/>
    <typedef-decl name='tripod_event_source' type-id='type-id-252' id='type-id-261'/>
    <typedef-decl name='tripod_finder' type-id='type-id-264' id='type-id-265'/>
    <typedef-decl name='tripod_found' type-id='type-id-255' id='type-id-258'/>
    <typedef-decl name='tripod_track_source' type-id='type-id-253' id='type-id-260'/>
    <typedef-decl name='tripod_watch_result' type-id='type-id-256' id='type-id-266'/>
    <typedef-decl name='tripod_watcher' type-id='type-id-267' id='type-id-268'/>
    <typedef-decl name='tripod_watcher_params' type-id='type-id-259' id='type-id-269'/>
    <qualified-type-def type-id='type-id-263' const='yes' id='type-id-270'/>
    <pointer-type-def type-id='type-id-270' size-in-bits='64' id='type-id-257'/>
    <qualified-type-def type-id='type-id-258' const='yes' id='type-id-271'/>
    <pointer-type-def type-id='type-id-271' size-in-bits='64' id='type-id-272'/>
    <qualified-type-def type-id='type-id-266' const='yes' id='type-id-273'/>
    <pointer-type-def type-id='type-id-273' size-in-bits='64' id='type-id-274'/>
    <pointer-type-def type-id='type-id-274' size-in-bits='64' id='type-id-275'/>
    <qualified-type-def type-id='type-id-269' const='yes' id='type-id-276'/>
    <pointer-type-def type-id='type-id-276' size-in-bits='64' id='type-id-277'/>
    <pointer-type-def type-id='type-id-6' size-in-bits='64' id='type-id-278'/>
    <pointer-type-def type-id='type-id-265' size-in-bits='64' id='type-id-262'/>
    <pointer-type-def type-id='type-id-258' size-in-bits='64' id='type-id-279'/>
    <pointer-type-def type-id='type-id-268' size-in-bits='64' id='type-id-280'/>
    <pointer-type-def type-id='type-id-280' size-in-bits='64' id='type-id-281'/>
    <pointer-type-def type-id='type-id-269' size-in-bits='64' id='type-id-282'/>
    <class-decl name='tripod_detector' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-283'/>
    <class-decl name='tripod_watcher' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-267'/>
    <function-decl name='tripod_watcher_defaults' mangled-name='tripod_watcher_defaults' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_watcher_defaults'>
      <parameter type-id='type-id-282' name='params'/>
      <parameter type-id='type-id-9' name='size'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_watcher_create' mangled-name='tripod_watcher_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_watcher_create'>
      <parameter type-id='type-id-30' name='ctx'/>
      <parameter type-id='type-id-277' name='params'/>
      <parameter type-id='type-id-281' name='out'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_watcher_destroy' mangled-name='tripod_watcher_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_watcher_destroy'>
      <parameter type-id='type-id-280' name='watcher'/>
      <return type-id='type-id-31'/>
    </function-decl>
    <function-decl name='tripod_watcher_push' mangled-name='tripod_watcher_push' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_watcher_push'>
      <parameter type-id='type-id-280' name='watcher'/>
      <parameter type-id='type-id-156' name='frame'/>
      <parameter type-id='type-id-47' name='time_s'/>
      <parameter type-id='type-id-275' name='result'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_watcher_glance' mangled-name='tripod_watcher_glance' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_watcher_glance'>
      <parameter type-id='type-id-280' name='watcher'/>
      <parameter type-id='type-id-156' name='frame'/>
      <parameter type-id='type-id-47' name='time_s'/>
      <parameter type-id='type-id-278' name='has_changed'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_watcher_give_classes' mangled-name='tripod_watcher_give_classes' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_watcher_give_classes'>
      <parameter type-id='type-id-280' name='watcher'/>
      <parameter type-id='type-id-272' name='found'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_watcher_give' mangled-name='tripod_watcher_give' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_watcher_give'>
      <parameter type-id='type-id-280' name='watcher'/>
      <parameter type-id='type-id-58' name='boxes'/>
      <parameter type-id='type-id-9' name='count'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_watcher_set_flatfield' mangled-name='tripod_watcher_set_flatfield' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_watcher_set_flatfield'>
      <parameter type-id='type-id-280' name='watcher'/>
      <parameter type-id='type-id-6' name='uses'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_watcher_flush' mangled-name='tripod_watcher_flush' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_watcher_flush'>
      <parameter type-id='type-id-280' name='watcher'/>
      <parameter type-id='type-id-275' name='result'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_watcher_heat' mangled-name='tripod_watcher_heat' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_watcher_heat'>
      <parameter type-id='type-id-280' name='watcher'/>
      <parameter type-id='type-id-91' name='heat'/>
      <parameter type-id='type-id-91' name='scene'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-decl name='tripod_watcher_clear_heat' mangled-name='tripod_watcher_clear_heat' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tripod_watcher_clear_heat'>
      <parameter type-id='type-id-280' name='watcher'/>
      <return type-id='type-id-24'/>
    </function-decl>
    <function-type size-in-bits='64' id='type-id-264'>
      <parameter type-id='type-id-15'/>
      <parameter type-id='type-id-28'/>
      <parameter type-id='type-id-279'/>
      <return type-id='type-id-6'/>
    </function-type>
  </abi-instr>
</abi-corpus>
