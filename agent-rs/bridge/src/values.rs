//! The guard around every native method, and conversions from Java's values.

use jni::errors::Result;
use jni::objects::{JObjectArray, JString};
use jni::{Env, EnvUnowned, Outcome};
use pickglass_commands::agent::{catch_fault, warn};

pub type Strings<'local> = JObjectArray<'local, JString<'local>>;

/// Runs a native method's body. Any failure is said on standard error and gives `fallback`.
pub fn guarded<'local, T>(
    mut env: EnvUnowned<'local>,
    fallback: T,
    body: impl FnOnce(&mut Env<'local>) -> Result<T>,
) -> T {
    let outcome = env.with_env(|env| -> Result<Option<T>> {
        let failure = match catch_fault(|| body(env)) {
            Ok(Ok(value)) => return Ok(Some(value)),
            Ok(Err(error)) => format!("a call from Pickglass to the JVM failed: {error}"),
            Err(fault) => fault,
        };
        env.exception_clear();
        warn(&failure);
        Ok(None)
    });
    match outcome.into_outcome() {
        Outcome::Ok(Some(value)) => value,
        _ => fallback,
    }
}

pub fn optional(env: &Env, text: &JString) -> Result<Option<String>> {
    (!text.is_null())
        .then(|| text.try_to_string(env))
        .transpose()
}

pub fn strings(env: &mut Env, array: &Strings) -> Result<Vec<String>> {
    (0..array.len(env)?)
        .map(|index| {
            let element = array.get_element(env, index)?;
            let text = element.try_to_string(env);
            env.delete_local_ref(element);
            text
        })
        .collect()
}

/// From a key, its value, the next key and so on. Sorted, as Java's properties have no order.
pub fn pairs(env: &mut Env, array: &Strings) -> Result<Vec<(String, String)>> {
    let flat = strings(env, array)?;
    let mut pairs: Vec<_> = flat
        .as_chunks()
        .0
        .iter()
        .map(|[key, value]| (key.clone(), value.clone()))
        .collect();
    pairs.sort();
    Ok(pairs)
}

pub fn new_strings<'local>(env: &mut Env<'local>, texts: &[String]) -> Result<Strings<'local>> {
    let array = Strings::new(env, texts.len(), JString::null())?;
    for (index, text) in texts.iter().enumerate() {
        let text = JString::from_str(env, text)?;
        array.set_element(env, index, &text)?;
        env.delete_local_ref(text);
    }
    Ok(array)
}
