//! The JNI library: the native methods of `dev.pickglass.Bridge` and of each class whose name starts with `Native`.
//!
//! It only converts values and calls `commands`, and must decide nothing. Neither a panic nor a
//! Java exception leaves it, and it makes no JNI call while the session is locked.

#![expect(unsafe_code, reason = "exporting a symbol by name is unsafe")]

mod advice;
mod contracts;
mod session;
mod taint;
mod values;

use std::path::Path;

use jni::EnvUnowned;
use jni::objects::{JByteArray, JClass, JClassLoader, JString};
use jni::strings::JNIStr;
use jni::sys::jint;

use values::{Strings, guarded, pairs, strings};

const OUR_FAULT: jint = 70;

#[unsafe(no_mangle)]
pub extern "system" fn Java_dev_pickglass_Bridge_command<'local>(
    env: EnvUnowned<'local>,
    _: JClass<'local>,
    arguments: Strings<'local>,
    properties: Strings<'local>,
    jar: JString<'local>,
) -> jint {
    guarded(env, OUR_FAULT, |env| {
        let arguments = strings(env, &arguments)?;
        let properties = pairs(env, &properties)?;
        let jar = jar.try_to_string(env)?;
        Ok(pickglass_commands::main(
            &arguments,
            &properties,
            Path::new(&jar),
        ))
    })
}

#[unsafe(no_mangle)]
pub extern "system" fn Java_dev_pickglass_Bridge_define<'local>(
    env: EnvUnowned<'local>,
    _: JClass<'local>,
    class_file: JByteArray<'local>,
) -> bool {
    guarded(env, false, |env| {
        let bytes = env.convert_byte_array(&class_file)?;
        env.define_class(None::<&JNIStr>, JClassLoader::null(), &bytes)?;
        Ok(true)
    })
}
