//! The native methods of `dev.pickglass.NativeAdvice`, which `PickglassAdviceCore` describes.

use jni::EnvUnowned;
use jni::objects::{JLongArray, JObject, JString};
use jni::sys::jint;
use pickglass_commands::agent::SPARE_SLOT;

use crate::session::session;
use crate::values::{Strings, guarded, strings};

#[unsafe(no_mangle)]
pub extern "system" fn Java_dev_pickglass_NativeAdvice_addresses<'local>(
    env: EnvUnowned<'local>,
    _: JObject<'local>,
    addresses: JLongArray<'local>,
) -> bool {
    guarded(env, false, |env| {
        let Some(found) = session().advice().addresses() else {
            return Ok(false);
        };
        addresses.set_region(env, 0, &found.map(|address| address as i64))?;
        Ok(true)
    })
}

#[unsafe(no_mangle)]
pub extern "system" fn Java_dev_pickglass_NativeAdvice_enter<'local>(
    env: EnvUnowned<'local>,
    _: JObject<'local>,
    row: jint,
    advice: jint,
) -> jint {
    let (row, advice) = (row.cast_unsigned(), advice.cast_unsigned());
    guarded(env, SPARE_SLOT, |_| {
        Ok(session().advice().enter(row, advice))
    })
    .cast_signed()
}

#[unsafe(no_mangle)]
pub extern "system" fn Java_dev_pickglass_NativeAdvice_row<'local>(
    env: EnvUnowned<'local>,
    _: JObject<'local>,
    chain: Strings<'local>,
) -> jint {
    guarded(env, SPARE_SLOT, |env| {
        Ok(session().advice().row(&strings(env, &chain)?))
    })
    .cast_signed()
}

#[unsafe(no_mangle)]
pub extern "system" fn Java_dev_pickglass_NativeAdvice_chain<'local>(
    env: EnvUnowned<'local>,
    _: JObject<'local>,
    chain: Strings<'local>,
) -> jint {
    guarded(env, -1, |env| {
        let method = session().advice().chain(&strings(env, &chain)?);
        Ok(method.map_or(-1, u32::cast_signed))
    })
}

#[unsafe(no_mangle)]
pub extern "system" fn Java_dev_pickglass_NativeAdvice_bypass<'local>(
    env: EnvUnowned<'local>,
    _: JObject<'local>,
    method: jint,
    names: Strings<'local>,
    line: jint,
) -> jint {
    guarded(env, SPARE_SLOT, |env| {
        let names = strings(env, &names)?.try_into();
        let names = names.expect("the runtime passes four names");
        let line = line.try_into().ok();
        Ok((session().advice()).bypass(method.cast_unsigned(), names, line))
    })
    .cast_signed()
}

#[unsafe(no_mangle)]
pub extern "system" fn Java_dev_pickglass_NativeAdvice_standing<'local>(
    env: EnvUnowned<'local>,
    _: JObject<'local>,
    class: JString<'local>,
) -> jint {
    guarded(env, 0, |env| {
        Ok(session().advice().standing(&class.try_to_string(env)?))
    })
}
