//! The native methods of `dev.pickglass.NativeContracts`, which `PickglassContractCore` describes.

use jni::objects::{JByteArray, JIntArray, JLongArray, JObject, JString};
use jni::sys::{jint, jlong};
use jni::{Env, EnvUnowned};

use crate::session::session;
use crate::values::{Strings, guarded, strings};

fn ints(env: &Env, array: &JIntArray) -> jni::errors::Result<Vec<i32>> {
    let mut numbers = vec![0; array.len(env)?];
    array.get_region(env, 0, &mut numbers)?;
    Ok(numbers)
}

#[unsafe(no_mangle)]
pub extern "system" fn Java_dev_pickglass_NativeContracts_areWrong<'local>(
    env: EnvUnowned<'local>,
    _: JObject<'local>,
) -> bool {
    guarded(env, false, |_| Ok(session().contracts().are_wrong()))
}

#[unsafe(no_mangle)]
pub extern "system" fn Java_dev_pickglass_NativeContracts_failTests<'local>(
    env: EnvUnowned<'local>,
    _: JObject<'local>,
) -> bool {
    guarded(env, true, |_| Ok(session().contracts().fail_tests()))
}

#[unsafe(no_mangle)]
pub extern "system" fn Java_dev_pickglass_NativeContracts_program<'local>(
    env: EnvUnowned<'local>,
    _: JObject<'local>,
) -> JByteArray<'local> {
    guarded(env, JByteArray::null(), |env| {
        match session().contracts().program() {
            Some(program) => env.byte_array_from_slice(program),
            None => Ok(JByteArray::null()),
        }
    })
}

#[unsafe(no_mangle)]
pub extern "system" fn Java_dev_pickglass_NativeContracts_covered<'local>(
    env: EnvUnowned<'local>,
    _: JObject<'local>,
    contract: jint,
    policy: jint,
    words: Strings<'local>,
    steps: JIntArray<'local>,
    packed: JLongArray<'local>,
) {
    guarded(env, (), |env| {
        let mut longs = vec![0; packed.len(env)?];
        packed.get_region(env, 0, &mut longs)?;
        let (words, steps) = (strings(env, &words)?, ints(env, &steps)?);
        session()
            .contracts()
            .covered(contract as usize, policy as usize, words, &steps, &longs);
        Ok(())
    });
}

#[unsafe(no_mangle)]
pub extern "system" fn Java_dev_pickglass_NativeContracts_violated<'local>(
    env: EnvUnowned<'local>,
    _: JObject<'local>,
    words: Strings<'local>,
    numbers: JIntArray<'local>,
    omitted: jlong,
) -> JString<'local> {
    guarded(env, JString::null(), |env| {
        let words = strings(env, &words)?
            .try_into()
            .expect("the runtime passes eight words");
        let message = session()
            .contracts()
            .violated(words, &ints(env, &numbers)?, omitted as u64);
        JString::from_str(env, message)
    })
}

#[unsafe(no_mangle)]
pub extern "system" fn Java_dev_pickglass_NativeContracts_unknown<'local>(
    env: EnvUnowned<'local>,
    _: JObject<'local>,
    name: JString<'local>,
    is_policy: bool,
) -> JString<'local> {
    guarded(env, JString::null(), |env| {
        let message = session()
            .contracts()
            .unknown(&name.try_to_string(env)?, is_policy);
        JString::from_str(env, message)
    })
}
