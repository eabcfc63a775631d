//! The engine's interface as gdext gets it, changed so that Wits loads in a Godot that was built without some classes.
//!
//! gdext looks up every method of every class as it loads, and panics at the first that is missing. Its feature
//! `lazy-function-tables` does not compile together with threads. So here each look-up yields a [`Method`], which finds
//! the engine's method when it is first called.

use std::ffi::{CStr, c_char, c_void};
use std::mem::transmute;
use std::ptr::null_mut;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering};

use godot::prelude::*;
use godot::sys::{self, GodotFfi};

use crate::{report, shortcuts};

type Function = unsafe extern "C" fn();
type GetFunction = unsafe extern "C" fn(*const c_char) -> Option<Function>;

const GET_METHOD: &CStr = c"classdb_get_method_bind";
const CALL: &CStr = c"object_method_bind_call";
const PTRCALL: &CStr = c"object_method_bind_ptrcall";
const REGISTER_CLASS: &CStr = c"classdb_register_extension_class4";
const REGISTER_METHOD: &CStr = c"classdb_register_extension_class_method";

/// The engine's own versions of the functions that this module replaces.
struct Originals {
    get_function: GetFunction,
    get_method: sys::GDExtensionInterfaceClassdbGetMethodBind,
    call: sys::GDExtensionInterfaceObjectMethodBindCall,
    ptrcall: sys::GDExtensionInterfaceObjectMethodBindPtrcall,
    register_class: sys::GDExtensionInterfaceClassdbRegisterExtensionClass4,
    register_method: sys::GDExtensionInterfaceClassdbRegisterExtensionClassMethod,
}

static ORIGINALS: OnceLock<Originals> = OnceLock::new();

#[inline]
fn originals() -> &'static Originals {
    ORIGINALS.get().expect("`wrap` gives out the only way to the replacements")
}

/// What to give gdext in place of the engine's `get_proc_address`. `None` if the engine is too old.
///
/// # Safety
/// `get_function` must be what the engine passed to the entry point.
#[expect(clippy::missing_transmute_annotations, reason = "the fields give the types")]
pub unsafe fn wrap(get_function: GetFunction) -> sys::GDExtensionInterfaceGetProcAddress {
    // SAFETY: each name has the signature of its field in the engine's `gdextension_interface.h`.
    let found = unsafe {
        Originals {
            get_function,
            get_method: transmute(get_function(GET_METHOD.as_ptr())?),
            call: transmute(get_function(CALL.as_ptr())?),
            ptrcall: transmute(get_function(PTRCALL.as_ptr())?),
            register_class: transmute(get_function(REGISTER_CLASS.as_ptr())?),
            register_method: transmute(get_function(REGISTER_METHOD.as_ptr())?),
        }
    };
    ORIGINALS.get_or_init(|| found);
    Some(replacement_or_original)
}

unsafe extern "C" fn replacement_or_original(name: *const c_char) -> Option<Function> {
    // SAFETY: gdext passes a C string.
    let replacement = match unsafe { CStr::from_ptr(name) } {
        wanted if wanted == GET_METHOD => get_method as *const (),
        wanted if wanted == CALL => call as *const (),
        wanted if wanted == PTRCALL => ptrcall as *const (),
        wanted if wanted == REGISTER_CLASS => register_class as *const (),
        wanted if wanted == REGISTER_METHOD => register_method as *const (),
        // SAFETY: the argument is passed on as it came.
        _ => return unsafe { (originals().get_function)(name) },
    };
    // SAFETY: it is a function, which gdext casts back to the signature that belongs to its name.
    Some(unsafe { transmute::<*const (), Function>(replacement) })
}

/// Stands in for the engine's method bind. Like that, it is never freed.
struct Method {
    /// Null until the first call.
    bind: AtomicPtr<c_void>,
    is_missing: AtomicBool,
    hash: i64,
    /// `Class.method`. A `StringName` would count as a leak when the engine shuts down.
    name: Box<str>,
}

impl Method {
    #[inline]
    fn bind(&self) -> Option<sys::GDExtensionMethodBindPtr> {
        let bind = self.bind.load(Ordering::Acquire);
        if bind.is_null() { self.look_up() } else { Some(bind.cast_const().cast()) }
    }

    /// Threads that come here at once all find the same bind.
    #[cold]
    fn look_up(&self) -> Option<sys::GDExtensionMethodBindPtr> {
        let (class, method) = self.name.split_once('.').filter(|_| !self.is_missing.load(Ordering::Relaxed))?;
        let [class, method] = [class, method].map(StringName::from);
        // SAFETY: both names outlive the call.
        let bind = unsafe { (originals().get_method)(class.string_sys(), method.string_sys(), self.hash) };
        self.bind.store(bind.cast_mut().cast(), Ordering::Release);
        if bind.is_null() && !self.is_missing.swap(true, Ordering::Relaxed) {
            let fix = "Export with a template that has it.";
            report::error(&self.name, format_args!("the game needs this method, and this Godot lacks it. {fix}"));
        }
        (!bind.is_null()).then_some(bind)
    }
}

unsafe extern "C" fn get_method(
    class: sys::GDExtensionConstStringNamePtr,
    method: sys::GDExtensionConstStringNamePtr,
    hash: i64,
) -> sys::GDExtensionMethodBindPtr {
    // SAFETY: both point to names, and gdext sets its built-in types up before any class.
    let [class, method] = [class, method].map(|name| GString::from(&unsafe { StringName::new_from_sys(name.cast()) }));
    let name = class.chars().iter().chain(&['.']).chain(method.chars()).collect();
    let method = Method { bind: AtomicPtr::new(null_mut()), is_missing: AtomicBool::new(false), hash, name };
    Box::into_raw(Box::new(method)).cast_const().cast()
}

/// A missing method leaves the result as the caller initialized it.
unsafe extern "C" fn ptrcall(
    method: sys::GDExtensionMethodBindPtr,
    object: sys::GDExtensionObjectPtr,
    arguments: *const sys::GDExtensionConstTypePtr,
    result: sys::GDExtensionTypePtr,
) {
    // SAFETY: every bind in this library comes from `get_method`, and the rest is passed on as it came.
    unsafe {
        if let Some(bind) = (*method.cast::<Method>()).bind() {
            (originals().ptrcall)(bind, object, arguments, result);
        }
    }
}

unsafe extern "C" fn call(
    method: sys::GDExtensionMethodBindPtr,
    object: sys::GDExtensionObjectPtr,
    arguments: *const sys::GDExtensionConstVariantPtr,
    count: i64,
    result: sys::GDExtensionUninitializedVariantPtr,
    error: *mut sys::GDExtensionCallError,
) {
    // SAFETY: as in `ptrcall`. The caller gives room for a variant, which must be initialized.
    unsafe {
        match (*method.cast::<Method>()).bind() {
            Some(bind) => (originals().call)(bind, object, arguments, count, result, error),
            None => sys::interface_fn!(variant_new_nil)(result),
        }
    }
}

/// A class whose base is missing, as the 3D nodes are in a build for 2D, becomes an abstract `Node`. Scripts that name it
/// still compile, and none can make one.
unsafe extern "C" fn register_class(
    library: sys::GDExtensionClassLibraryPtr,
    class: sys::GDExtensionConstStringNamePtr,
    base: sys::GDExtensionConstStringNamePtr,
    info: *const sys::GDExtensionClassCreationInfo4,
) {
    // SAFETY: gdext's arguments are valid, and the engine copies what it keeps of them.
    unsafe {
        if !sys::interface_fn!(classdb_get_class_tag)(base).is_null() {
            let info = shortcuts::apply_to_class(class, *info);
            return (originals().register_class)(library, class, base, &raw const info);
        }
        let info = sys::GDExtensionClassCreationInfo4 { is_abstract: 1, create_instance_func: None, ..*info };
        (originals().register_class)(library, class, StringName::from("Node").string_sys(), &raw const info);
    }
}

/// Puts a [shortcut](shortcuts) in front of the methods that have one.
unsafe extern "C" fn register_method(
    library: sys::GDExtensionClassLibraryPtr,
    class: sys::GDExtensionConstStringNamePtr,
    info: *const sys::GDExtensionClassMethodInfo,
) {
    // SAFETY: gdext's arguments are valid, and the engine copies what it keeps of them.
    unsafe {
        let info = shortcuts::apply(class, *info);
        (originals().register_method)(library, class, &raw const info);
    }
}
