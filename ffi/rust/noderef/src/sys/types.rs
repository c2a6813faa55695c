use std::ffi::{c_char, c_void};
use std::sync::atomic::{AtomicU32, AtomicU64};

pub const NR_ABI_VERSION: u32 = 1 << 16;
pub const NR_IMMORTAL: u32 = 0x8000_0000;
pub const NR_IS_UNIQUED: u32 = 8;

pub const NR_BORROW: nr_ownership = 0;
pub const NR_MOVE: nr_ownership = 1;

pub const NR_NONE: u64 = 0;
pub const NR_BOOL: u64 = 1;
pub const NR_INT: u64 = 2;
pub const NR_UINT: u64 = 3;
pub const NR_FLOAT: u64 = 4;
pub const NR_DTYPE: u64 = 5;
pub const NR_DEVICE: u64 = 6;
pub const NR_POINTER: u64 = 7;
pub const NR_ABSENT: u64 = 8;
pub const NR_STRING: u64 = 9;
pub const NR_OBJECT: u64 = 10;

pub const NR_INDEX_BYTES: u32 = 2;
pub const NR_INDEX_TENSOR: u32 = 3;
pub const NR_INDEX_FUNCTION: u32 = 4;
pub const NR_INDEX_HANDLE: u32 = 5;
pub const NR_INDEX_ARRAY: u32 = 6;
pub const NR_INDEX_MAP: u32 = 7;

pub const NR_ERROR_RUNTIME: nr_error_kind = 0;
pub const NR_ERROR_TYPE: nr_error_kind = 1;
pub const NR_ERROR_VALUE: nr_error_kind = 2;
pub const NR_ERROR_OVERFLOW: nr_error_kind = 3;
pub const NR_ERROR_KEY: nr_error_kind = 4;
pub const NR_ERROR_INDEX: nr_error_kind = 5;
pub const NR_ERROR_FORMAT: nr_error_kind = 6;
pub const NR_ERROR_IO: nr_error_kind = 7;
pub const NR_ERROR_CONFLICT: nr_error_kind = 8;
pub const NR_ERROR_MEMORY: nr_error_kind = 9;

pub const NR_DTYPE_INT: u8 = 0;
pub const NR_DTYPE_UINT: u8 = 1;
pub const NR_DTYPE_FLOAT: u8 = 2;
pub const NR_DTYPE_HANDLE: u8 = 3;

pub const NR_STORE_OBJECTS: nr_storage = 0;
pub const NR_STORE_INTS: nr_storage = 1;
pub const NR_STORE_FLOATS: nr_storage = 2;
pub const NR_STORE_STRINGS: nr_storage = 3;
pub const NR_STORE_ANYS: nr_storage = 4;

pub const NR_FIELD_IGNORED: u32 = 1;
pub const NR_FIELD_BINDS: u32 = 2;
pub const NR_FIELD_DEFINES: u32 = 4;
pub const NR_FIELD_HAS_DEFAULT: u32 = 8;

pub const NR_TYPE_ABSTRACT: u32 = 1;
pub const NR_TYPE_VARIABLE: u32 = 2;
pub const NR_TYPE_UNIQUED: u32 = 4;
pub const NR_TYPE_SCOPE: u32 = 8;
pub const NR_TYPE_STAND_IN: u32 = 16;

pub const NR_FUNCTION_VARIADIC: u32 = 1;
pub const NR_KEEP_UNKNOWN: u32 = 1;

pub const NR_MAP_FREE_VARS: u32 = 1;
pub const NR_FREE_VARS_BY_NAME: u32 = 2;
pub const NR_SAME_SHARING: u32 = 4;
pub const NR_EXACT: u32 = 8;

pub const NR_WALK_CONTINUE: nr_walk_action = 0;
pub const NR_WALK_SKIP: nr_walk_action = 1;
pub const NR_WALK_STOP: nr_walk_action = 2;
pub const NR_WALK_PRE_ORDER: u32 = 1;
pub const NR_WALK_SKIP_IGNORED: u32 = 2;

pub const NR_PRINT_PLAIN: u32 = 1;
pub const NR_PRINT_ONE_LINE: u32 = 2;
pub const NR_FORM_STATEMENT: u32 = 1;
pub const NR_FORM_REPEATABLE: u32 = 2;

pub type nr_ownership = u32;
pub type nr_error_kind = u32;
pub type nr_storage = u32;
pub type nr_walk_action = u32;

pub type nr_release_fn = Option<unsafe extern "C" fn(context: *mut c_void)>;
pub type nr_packed_fn = unsafe extern "C" fn(
    function: *const nr_function,
    args: *const nr_any,
    count: usize,
    result: *mut nr_any,
) -> *mut nr_error;
pub type nr_visit_fn = unsafe extern "C" fn(
    context: *mut c_void,
    node: *const nr_object,
    walker: *const nr_walker,
    action: *mut nr_walk_action,
) -> *mut nr_error;
pub type nr_rewrite_fn = unsafe extern "C" fn(
    context: *mut c_void,
    node: *const nr_object,
    original: *const nr_object,
    result: *mut nr_any,
) -> *mut nr_error;

pub enum nr_attribute_table {}
pub enum nr_error {}
pub enum nr_form {}
pub enum nr_walker {}

#[repr(C)]
pub struct nr_object {
    pub count: AtomicU32,
    pub tag: u32,
    pub hash: AtomicU64,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct nr_any {
    pub kind: u64,
    pub r#as: u64,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct nr_keyword {
    pub name: *const c_char,
    pub value: nr_any,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct nr_string {
    pub word: u64,
}

#[repr(C)]
pub struct nr_bytes {
    pub header: nr_object,
    pub size: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct nr_dtype {
    pub code: u8,
    pub bits: u8,
    pub lanes: u16,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct nr_device {
    pub r#type: i32,
    pub id: i32,
}

#[repr(C)]
pub struct nr_handle {
    pub header: nr_object,
    pub kind: *const c_char,
    pub pointer: *mut c_void,
    pub release: nr_release_fn,
}

#[repr(C)]
pub struct nr_array {
    pub header: nr_object,
    pub size: u32,
    pub storage: u8,
    pub summary: [u8; 3],
}

#[repr(C)]
pub struct nr_entry {
    pub key: nr_any,
    pub value: nr_any,
}

#[repr(C)]
pub struct nr_map {
    pub header: nr_object,
    pub size: u32,
    pub index_mask: u32,
}

#[repr(C)]
pub struct nr_tensor {
    pub header: nr_object,
    pub data: *const c_void,
    pub byte_size: u64,
    pub shape: *const i64,
    pub rank: u32,
    pub dtype: nr_dtype,
    pub device: nr_device,
    pub writable: bool,
}

#[repr(C)]
pub struct nr_tensor_desc {
    pub size: usize,
    pub dtype: nr_dtype,
    pub rank: u32,
    pub shape: *const i64,
    pub data: *const c_void,
    pub byte_size: usize,
    pub strides: *const i64,
    pub device: nr_device,
    pub writable: bool,
}

/// Only its first member.
#[repr(C)]
pub struct nr_spec {
    pub text: *const c_char,
}

#[repr(C)]
pub struct nr_field {
    pub name: *const c_char,
    pub doc: *const c_char,
    pub spec: *const nr_spec,
    pub index: u32,
    pub offset: u32,
    pub flags: u32,
    pub default_value: nr_any,
    pub min: nr_any,
    pub max: nr_any,
    pub choices: *const nr_array,
    pub min_size: u32,
    pub max_size: u32,
    pub was: *const c_char,
}

/// Only its first members.
#[repr(C)]
pub struct nr_type {
    pub ancestors: [*const nr_type; 32],
    pub depth: u32,
    pub index: u32,
    pub flags: u32,
    pub instance_size: u32,
    pub key: *const c_char,
    pub doc: *const c_char,
    pub origin: *const c_char,
    pub parent: *const nr_type,
    pub fields: *const *const nr_field,
    pub field_count: usize,
    pub fingerprint: u64,
}

#[repr(C)]
pub struct nr_field_desc {
    pub size: usize,
    pub name: *const c_char,
    pub spec: *const c_char,
    pub doc: *const c_char,
    pub flags: u32,
    pub offset: u32,
    pub default_value: nr_any,
    pub min: nr_any,
    pub max: nr_any,
    pub choices: *const nr_array,
    pub min_size: u32,
    pub max_size: u32,
    pub was: *const c_char,
}

#[repr(C)]
pub struct nr_type_desc {
    pub size: usize,
    pub key: *const c_char,
    pub parent: *const c_char,
    pub doc: *const c_char,
    pub flags: u32,
    pub instance_size: u32,
    pub fields: *const nr_field_desc,
    pub field_count: usize,
    pub was: *const c_char,
    pub retired: *const *const c_char,
    pub retired_count: usize,
    pub verify: *const nr_function,
    pub coerce: *const nr_function,
    pub print: *const nr_function,
    pub upgrade: *const nr_function,
}

/// Only its first members.
#[repr(C)]
pub struct nr_function {
    pub header: nr_object,
    pub entry: nr_packed_fn,
    pub context: *mut c_void,
    pub body: nr_packed_fn,
    pub name: *const c_char,
    pub doc: *const c_char,
    pub origin: *const c_char,
    pub params: *const *const nr_field,
    pub param_count: usize,
}

#[repr(C)]
pub struct nr_function_desc {
    pub size: usize,
    pub body: nr_packed_fn,
    pub context: *mut c_void,
    pub release: nr_release_fn,
    pub name: *const c_char,
    pub doc: *const c_char,
    pub params: *const nr_field_desc,
    pub param_count: usize,
    pub result: *const c_char,
    pub flags: u32,
    pub shortcut: Option<nr_packed_fn>,
}

#[repr(C)]
pub struct nr_plugin {
    pub size: usize,
    pub abi_version: u32,
    pub name: *const c_char,
    pub initialize: extern "C" fn() -> *mut nr_error,
    pub dependencies: *const *const c_char,
}
