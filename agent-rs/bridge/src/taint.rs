//! The native methods of `dev.pickglass.NativeTaint`, which `PickglassTaintCore` describes.

use jni::EnvUnowned;
use jni::objects::{JLongArray, JObject, JString};
use jni::sys::jint;
use pickglass_commands::agent::Taint;

use crate::session::session;
use crate::values::{Strings, guarded, new_strings, strings};

fn taint() -> Taint<'static> {
    (session().taint()).expect("the shim goes on only if state coverage runs")
}

#[unsafe(no_mangle)]
pub extern "system" fn Java_dev_pickglass_NativeTaint_addresses<'local>(
    env: EnvUnowned<'local>,
    _: JObject<'local>,
    addresses: JLongArray<'local>,
) -> bool {
    guarded(env, false, |env| {
        let Some(taint) = session().taint() else {
            return Ok(false);
        };
        addresses.set_region(env, 0, &taint.addresses().map(|address| address as i64))?;
        Ok(true)
    })
}

#[unsafe(no_mangle)]
pub extern "system" fn Java_dev_pickglass_NativeTaint_union<'local>(
    env: EnvUnowned<'local>,
    _: JObject<'local>,
    one: jint,
    other: jint,
) -> jint {
    guarded(env, one, |_| {
        Ok(taint()
            .union(one.cast_unsigned(), other.cast_unsigned())
            .cast_signed())
    })
}

#[unsafe(no_mangle)]
pub extern "system" fn Java_dev_pickglass_NativeTaint_coarse<'local>(
    env: EnvUnowned<'local>,
    _: JObject<'local>,
    label: jint,
) -> jint {
    guarded(env, 0, |_| {
        Ok(taint().coarse(label.cast_unsigned()).cast_signed())
    })
}

#[unsafe(no_mangle)]
pub extern "system" fn Java_dev_pickglass_NativeTaint_check<'local>(
    env: EnvUnowned<'local>,
    _: JObject<'local>,
    label: jint,
    assertion: jint,
) {
    guarded(env, (), |_| {
        taint().check(label.cast_unsigned(), assertion.cast_unsigned());
        Ok(())
    });
}

#[unsafe(no_mangle)]
pub extern "system" fn Java_dev_pickglass_NativeTaint_lose<'local>(
    env: EnvUnowned<'local>,
    _: JObject<'local>,
    label: jint,
    refused: bool,
) {
    guarded(env, (), |_| {
        match refused {
            true => taint().refuse(label.cast_unsigned()),
            false => taint().lose(label.cast_unsigned()),
        }
        Ok(())
    });
}

#[unsafe(no_mangle)]
pub extern "system" fn Java_dev_pickglass_NativeTaint_opaque<'local>(
    env: EnvUnowned<'local>,
    _: JObject<'local>,
    method: jint,
) {
    guarded(env, (), |_| {
        taint().opaque(method.cast_unsigned());
        Ok(())
    });
}

#[unsafe(no_mangle)]
pub extern "system" fn Java_dev_pickglass_NativeTaint_type<'local>(
    env: EnvUnowned<'local>,
    _: JObject<'local>,
    lineage: Strings<'local>,
) -> jint {
    guarded(env, 0, |env| {
        Ok(taint().add_type(strings(env, &lineage)?).cast_signed())
    })
}

#[unsafe(no_mangle)]
pub extern "system" fn Java_dev_pickglass_NativeTaint_model<'local>(
    env: EnvUnowned<'local>,
    _: JObject<'local>,
    receiver: jint,
    tag: jint,
    inherited: bool,
) -> jint {
    guarded(env, 0, |_| {
        Ok(taint().model(receiver.cast_unsigned(), tag.cast_unsigned(), inherited))
    })
}

#[unsafe(no_mangle)]
pub extern "system" fn Java_dev_pickglass_NativeTaint_fields<'local>(
    env: EnvUnowned<'local>,
    _: JObject<'local>,
    class: JString<'local>,
) -> Strings<'local> {
    guarded(env, Strings::default(), |env| {
        match taint().fields(&class.try_to_string(env)?) {
            Some(fields) => new_strings(env, &fields),
            None => Ok(Strings::default()),
        }
    })
}

#[unsafe(no_mangle)]
pub extern "system" fn Java_dev_pickglass_NativeTaint_link<'local>(
    env: EnvUnowned<'local>,
    _: JObject<'local>,
    link: jint,
) -> Strings<'local> {
    guarded(env, Strings::default(), |env| {
        new_strings(env, &taint().link(link.cast_unsigned()))
    })
}

#[unsafe(no_mangle)]
pub extern "system" fn Java_dev_pickglass_NativeTaint_cell<'local>(
    env: EnvUnowned<'local>,
    _: JObject<'local>,
    class: JString<'local>,
    field: JString<'local>,
) -> jint {
    guarded(env, -1, |env| {
        let cell = taint().cell(&class.try_to_string(env)?, &field.try_to_string(env)?);
        Ok(cell.map_or(-1, u32::cast_signed))
    })
}
