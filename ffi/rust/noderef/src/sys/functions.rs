use std::ffi::{c_char, c_void};

use super::types::*;

unsafe extern "C" {
    pub static nr_type_table: *const *const nr_type;

    pub fn nr_version() -> *const c_char;
    pub fn nr_abi_check(client_version: u32) -> *mut nr_error;
    pub fn nr_destroy(object: *const nr_object);
    pub fn nr_live_objects() -> i64;
    pub fn nr_error_new(kind: nr_error_kind, message: *const c_char) -> *mut nr_error;
    pub fn nr_error_new_foreign(
        kind: nr_error_kind,
        message: *const c_char,
        owner: *const c_void,
        payload: *mut c_void,
        release: nr_release_fn,
    ) -> *mut nr_error;
    pub fn nr_error_at(
        error: *mut nr_error,
        place: *const c_char,
        path: *const c_char,
    ) -> *mut nr_error;
    pub fn nr_error_copy(error: *const nr_error) -> *mut nr_error;
    pub fn nr_error_free(error: *mut nr_error);
    pub fn nr_error_kind_of(error: *const nr_error) -> nr_error_kind;
    pub fn nr_error_kind_name(kind: nr_error_kind) -> *const c_char;
    pub fn nr_error_message(error: *const nr_error) -> *const c_char;
    pub fn nr_error_path(error: *const nr_error) -> *const c_char;
    pub fn nr_error_payload(error: *const nr_error, owner: *const c_void) -> *mut c_void;
    pub fn nr_string_make(data: *const c_char, size: usize, out: *mut nr_string) -> *mut nr_error;
    pub fn nr_bytes_make(
        data: *const c_void,
        size: usize,
        out: *mut *mut nr_bytes,
    ) -> *mut nr_error;
    pub fn nr_dtype_parse(text: *const c_char, size: usize, out: *mut nr_dtype) -> *mut nr_error;
    pub fn nr_dtype_text(dtype: nr_dtype, out: *mut nr_string) -> *mut nr_error;
    pub fn nr_device_parse(text: *const c_char, size: usize, out: *mut nr_device) -> *mut nr_error;
    pub fn nr_device_text(device: nr_device, out: *mut nr_string) -> *mut nr_error;
    pub fn nr_spec_parse(text: *const c_char, out: *mut *const nr_spec) -> *mut nr_error;
    pub fn nr_convert(spec: *const nr_spec, value: nr_any, out: *mut nr_any) -> *mut nr_error;
    pub fn nr_type_register(desc: *const nr_type_desc, out: *mut *const nr_type) -> *mut nr_error;
    pub fn nr_type_expect(desc: *const nr_type_desc, out: *mut *const nr_type) -> *mut nr_error;
    pub fn nr_type_find(key: *const c_char, out: *mut *const nr_type) -> *mut nr_error;
    pub fn nr_type_keys(out: *mut *mut nr_array) -> *mut nr_error;
    pub fn nr_type_field(
        ty: *const nr_type,
        name: *const c_char,
        out: *mut *const nr_field,
    ) -> *mut nr_error;
    pub fn nr_make_by_key(
        key: *const c_char,
        fields: *const nr_keyword,
        count: usize,
        out: *mut *mut nr_object,
    ) -> *mut nr_error;
    pub fn nr_make_positional(
        ty: *const nr_type,
        values: *const nr_any,
        count: usize,
        ownership: nr_ownership,
        out: *mut *mut nr_object,
    ) -> *mut nr_error;
    pub fn nr_replace(
        node: *const nr_object,
        fields: *const nr_keyword,
        count: usize,
        out: *mut *mut nr_object,
    ) -> *mut nr_error;
    pub fn nr_get(node: *const nr_object, name: *const c_char, out: *mut nr_any) -> *mut nr_error;
    pub fn nr_node_allocate(ty: *const nr_type) -> *mut c_void;
    pub fn nr_node_seal(
        ty: *const nr_type,
        memory: *mut c_void,
        out: *mut *mut nr_object,
    ) -> *mut nr_error;
    pub fn nr_array_make(
        layout: nr_storage,
        items: *const c_void,
        count: usize,
        ownership: nr_ownership,
        out: *mut *mut nr_array,
    ) -> *mut nr_error;
    pub fn nr_map_make(
        entries: *const nr_entry,
        count: usize,
        ownership: nr_ownership,
        out: *mut *mut nr_map,
    ) -> *mut nr_error;
    pub fn nr_map_find(map: *const nr_map, key: nr_any, out: *mut *const nr_entry)
    -> *mut nr_error;
    pub fn nr_tensor_make(desc: *const nr_tensor_desc, out: *mut *mut nr_tensor) -> *mut nr_error;
    pub fn nr_tensor_view(
        desc: *const nr_tensor_desc,
        context: *mut c_void,
        release: nr_release_fn,
        out: *mut *mut nr_tensor,
    ) -> *mut nr_error;
    pub fn nr_attribute_table_open(
        name: *const c_char,
        out: *mut *mut nr_attribute_table,
    ) -> *mut nr_error;
    pub fn nr_attribute_set(
        table: *mut nr_attribute_table,
        ty: *const nr_type,
        value: nr_any,
        replace: bool,
    ) -> *mut nr_error;
    pub fn nr_attribute_get(table: *const nr_attribute_table, ty: *const nr_type) -> *const nr_any;
    pub fn nr_equal(left: nr_any, right: nr_any, flags: u32, out: *mut bool) -> *mut nr_error;
    pub fn nr_hash(value: nr_any, flags: u32, out: *mut u64) -> *mut nr_error;
    pub fn nr_diff(
        left: nr_any,
        right: nr_any,
        flags: u32,
        limit: usize,
        out: *mut *mut nr_array,
    ) -> *mut nr_error;
    pub fn nr_path_get(root: nr_any, path: *const c_char, out: *mut nr_any) -> *mut nr_error;
    pub fn nr_dumps(value: nr_any, format: *const c_char, out: *mut nr_string) -> *mut nr_error;
    pub fn nr_save(value: nr_any, format: *const c_char, path: *const c_char) -> *mut nr_error;
    pub fn nr_loads(
        text: *const c_char,
        size: usize,
        flags: u32,
        out: *mut nr_any,
    ) -> *mut nr_error;
    pub fn nr_load(path: *const c_char, flags: u32, out: *mut nr_any) -> *mut nr_error;
    pub fn nr_schema_loads(
        text: *const c_char,
        size: usize,
        origin: *const c_char,
    ) -> *mut nr_error;
    pub fn nr_schema_load(path: *const c_char) -> *mut nr_error;
    pub fn nr_schema_dumps(
        types: *const *const nr_type,
        count: usize,
        out: *mut nr_string,
    ) -> *mut nr_error;
    pub fn nr_format_names(out: *mut *mut nr_array) -> *mut nr_error;
    pub fn nr_function_make(
        desc: *const nr_function_desc,
        out: *mut *mut nr_function,
    ) -> *mut nr_error;
    pub fn nr_call_with(
        function: *const nr_function,
        args: *const nr_any,
        count: usize,
        keywords: *const nr_keyword,
        keyword_count: usize,
        result: *mut nr_any,
    ) -> *mut nr_error;
    pub fn nr_function_register(
        name: *const c_char,
        function: *const nr_function,
        replace: bool,
    ) -> *mut nr_error;
    pub fn nr_function_find(name: *const c_char, out: *mut *const nr_function) -> *mut nr_error;
    pub fn nr_function_names(out: *mut *mut nr_array) -> *mut nr_error;
    pub fn nr_method_find(
        ty: *const nr_type,
        name: *const c_char,
        out: *mut *const nr_function,
    ) -> *mut nr_error;
    pub fn nr_method_names(ty: *const nr_type, out: *mut *mut nr_array) -> *mut nr_error;
    pub fn nr_walk(
        root: nr_any,
        of: *const nr_type,
        flags: u32,
        visit: nr_visit_fn,
        context: *mut c_void,
    ) -> *mut nr_error;
    pub fn nr_walker_path(walker: *const nr_walker, out: *mut nr_string) -> *mut nr_error;
    pub fn nr_collect(
        root: nr_any,
        of: *const nr_type,
        flags: u32,
        out: *mut *mut nr_array,
    ) -> *mut nr_error;
    pub fn nr_rewrite(
        root: nr_any,
        of: *const nr_type,
        rewrite: nr_rewrite_fn,
        context: *mut c_void,
        out: *mut nr_any,
    ) -> *mut nr_error;
    pub fn nr_substitute(
        root: nr_any,
        replacements: *const nr_map,
        out: *mut nr_any,
    ) -> *mut nr_error;
    pub fn nr_free_variables(root: nr_any, out: *mut *mut nr_array) -> *mut nr_error;
    pub fn nr_check_scopes(root: nr_any) -> *mut nr_error;
    pub fn nr_freshen_variables(root: nr_any, out: *mut nr_any) -> *mut nr_error;
    pub fn nr_merge_equal(root: nr_any, flags: u32, out: *mut nr_any) -> *mut nr_error;
    pub fn nr_plugin_load(path: *const c_char) -> *mut nr_error;
    pub fn nr_print(value: nr_any, flags: u32, limit: usize, out: *mut nr_string) -> *mut nr_error;
    pub fn nr_form_set_style(form: *mut nr_form, style: u32, precedence: i32);
    pub fn nr_form_text(form: *mut nr_form, text: *const c_char, size: usize);
    pub fn nr_form_value(form: *mut nr_form, value: nr_any, least_precedence: i32);
    pub fn nr_form_fields(form: *mut nr_form, node: *const nr_object, lead: *const c_char);
    pub fn nr_form_name(
        form: *mut nr_form,
        owner: *const nr_object,
        sigil: *const c_char,
        hint: *const c_char,
        hint_size: usize,
    );
    pub fn nr_form_break(form: *mut nr_form, levels: i32);
    pub fn nr_c_function(
        library: *const c_char,
        prototype: *const c_char,
        out: *mut *mut nr_function,
    ) -> *mut nr_error;
    pub fn nr_c_function_at(
        address: *const c_void,
        prototype: *const c_char,
        out: *mut *mut nr_function,
    ) -> *mut nr_error;
    pub fn nr_c_callback(
        prototype: *const c_char,
        function: *const nr_function,
        out: *mut *mut nr_handle,
    ) -> *mut nr_error;
    pub fn nr_c_callback_take_error(callback: *const nr_handle) -> *mut nr_error;

    #[cfg(feature = "ir")]
    pub fn nr_ir_load() -> *mut nr_error;
}
