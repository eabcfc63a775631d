//! Quick paths in front of the methods that scripts call most.
//!
//! For each call gdext makes a checked handle to the object, and a `bind` costs a system call. That is many times the
//! work of reading a key. So as gdext registers one of these methods, its entry points are replaced by ones that try
//! the shortcut first. The `#[func]` stays the method's definition: it gives the signature and the help, and handles
//! whatever the shortcut declines.

use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use godot::sys::{self, GodotFfi};

use crate::direct::Address;

/// What to try first, by the shape of the method. `None` or false declines.
#[derive(Clone, Copy)]
pub enum Shortcut {
    /// A property's getter.
    Property(fn(Address) -> Option<Variant>),
    GetFloat(fn(Address) -> Option<f64>),
    TakeFloat(fn(Address, f64) -> bool),
    Get(fn(Address, &StringName) -> Option<Variant>),
    /// As `Get`, for a method with further arguments that the shortcut has no use for.
    GetWithOptions(fn(Address, &StringName) -> Option<Variant>),
    Set(fn(Address, &StringName, &Variant) -> bool),
}

/// The class, the method and its shortcut.
pub type Table = &'static [(&'static str, &'static str, Shortcut)];

static TABLE: OnceLock<Table> = OnceLock::new();

/// Call this before any class is registered.
pub fn set(table: Table) {
    TABLE.get_or_init(|| table);
}

/// A method's user data. Like the method, it lasts as long as the library.
struct Entry {
    shortcut: Shortcut,
    call: sys::GDExtensionClassMethodCall,
    ptrcall: sys::GDExtensionClassMethodPtrCall,
    user_data: *mut c_void,
}

/// What to register in place of gdext's `method`.
///
/// # Safety
/// The arguments must be those of gdext's call of `classdb_register_extension_class_method`.
pub unsafe fn apply(
    class: sys::GDExtensionConstStringNamePtr,
    method: sys::GDExtensionClassMethodInfo,
) -> sys::GDExtensionClassMethodInfo {
    // SAFETY: both point to names.
    let names = [class, method.name.cast_const()].map(|name| unsafe { StringName::new_from_sys(name.cast()) });
    let mut table = TABLE.get().copied().unwrap_or_default().iter();
    let Some(&(.., shortcut)) = table.find(|row| names[0] == row.0 && names[1] == row.1) else { return method };
    let entry =
        Entry { shortcut, call: method.call_func, ptrcall: method.ptrcall_func, user_data: method.method_userdata };
    sys::GDExtensionClassMethodInfo {
        method_userdata: Box::into_raw(Box::new(entry)).cast(),
        call_func: Some(call),
        ptrcall_func: Some(ptrcall),
        ..method
    }
}

/// The one class that scripts extend and that has an `on_notification`, and gdext's entry point for that.
const NOTIFIED_CLASS: &str = "AIBrain";
static NOTIFY: OnceLock<sys::GDExtensionClassNotification2> = OnceLock::new();

/// What to register in place of gdext's `info`.
///
/// # Safety
/// The arguments must be those of gdext's call of `classdb_register_extension_class4`.
pub unsafe fn apply_to_class(
    class: sys::GDExtensionConstStringNamePtr,
    info: sys::GDExtensionClassCreationInfo4,
) -> sys::GDExtensionClassCreationInfo4 {
    // SAFETY: it points to a name.
    if unsafe { StringName::new_from_sys(class.cast()) } != NOTIFIED_CLASS {
        return info;
    }
    NOTIFY.get_or_init(|| info.notification_func);
    sys::GDExtensionClassCreationInfo4 { notification_func: Some(notify), ..info }
}

/// A script with a `_process` or a `_physics_process` makes the engine notify its brain on every frame, for nothing.
unsafe extern "C" fn notify(instance: sys::GDExtensionClassInstancePtr, what: i32, reversed: sys::GDExtensionBool) {
    let is_a_frame = matches!(what.into(), NodeNotification::PROCESS | NodeNotification::PHYSICS_PROCESS);
    if let Some(notify) = NOTIFY.get().copied().flatten().filter(|_| !is_a_frame) {
        // SAFETY: the arguments are passed on as they came.
        unsafe { notify(instance, what, reversed) }
    }
}

/// A panic must not unwind into the engine. Its message is printed, and the call gives null or 0.
#[inline]
fn guarded<R: Default>(shortcut: impl FnOnce() -> Option<R>) -> Option<R> {
    catch_unwind(AssertUnwindSafe(shortcut)).unwrap_or_else(|_| Some(R::default()))
}

/// For a caller that does not know the types.
unsafe extern "C" fn call(
    entry: *mut c_void,
    instance: sys::GDExtensionClassInstancePtr,
    arguments: *const sys::GDExtensionConstVariantPtr,
    count: sys::GDExtensionInt,
    result: sys::GDExtensionVariantPtr,
    error: *mut sys::GDExtensionCallError,
) {
    // SAFETY: `apply` made the entry. The engine passes `count` variants, and a result and an error to overwrite.
    unsafe {
        let (entry, address) = (&*entry.cast::<Entry>(), Address(instance.addr()));
        let argument = |index: usize| &*(*arguments.add(index)).cast::<Variant>();
        let name = || match argument(0).get_type() {
            VariantType::STRING_NAME | VariantType::STRING => argument(0).try_to_relaxed::<StringName>().ok(),
            _ => None,
        };
        let answer = guarded(|| match (entry.shortcut, count) {
            (Shortcut::Property(get), 0) => get(address),
            (Shortcut::GetFloat(get), 0) => get(address).as_ref().map(f64::to_variant),
            (Shortcut::TakeFloat(take), 1) => take(address, argument(0).try_to().ok()?).then(Variant::nil),
            (Shortcut::Get(get), 1) | (Shortcut::GetWithOptions(get), 1..) => get(address, &name()?),
            (Shortcut::Set(set), 2) => set(address, &name()?, argument(1)).then(Variant::nil),
            _ => None,
        });
        match (answer, entry.call) {
            (Some(answer), _) => {
                *result.cast::<Variant>() = answer;
                (*error).error = sys::GDEXTENSION_CALL_OK;
            }
            (None, Some(call)) => call(entry.user_data, instance, arguments, count, result, error),
            (None, None) => {}
        }
    }
}

/// For a caller that knows the types, as typed GDScript does.
unsafe extern "C" fn ptrcall(
    entry: *mut c_void,
    instance: sys::GDExtensionClassInstancePtr,
    arguments: *const sys::GDExtensionConstTypePtr,
    result: sys::GDExtensionTypePtr,
) {
    // SAFETY: `apply` made the entry. The arguments and the result have the types of the `#[func]`, which the shortcut's
    // shape matches, and a result that is a variant is initialized.
    unsafe {
        let (entry, address) = (&*entry.cast::<Entry>(), Address(instance.addr()));
        let name = || &*(*arguments).cast::<StringName>();
        let is_done = match entry.shortcut {
            Shortcut::Property(_) => false,
            Shortcut::GetFloat(get) => guarded(|| get(address)).map(|it| *result.cast::<f64>() = it).is_some(),
            Shortcut::TakeFloat(take) => guarded(|| take(address, *(*arguments).cast::<f64>()).then_some(())).is_some(),
            Shortcut::Get(get) | Shortcut::GetWithOptions(get) => {
                guarded(|| get(address, name())).map(|it| *result.cast::<Variant>() = it).is_some()
            }
            Shortcut::Set(set) => {
                guarded(|| set(address, name(), &*(*arguments.add(1)).cast::<Variant>()).then(Variant::nil)).is_some()
            }
        };
        if let Some(ptrcall) = entry.ptrcall.filter(|_| !is_done) {
            ptrcall(entry.user_data, instance, arguments, result);
        }
    }
}
