//! The native methods of `dev.pickglass.NativeCore`, whose Java declarations describe them.

use std::sync::OnceLock;

use jni::EnvUnowned;
use jni::objects::{JByteArray, JIntArray, JLongArray, JObject, JString};
use jni::sys::jint;
use pickglass_commands::agent::{
    Event, EventKind, Framework, Launch, LoaderId, Session, Shadow, warn,
};

use crate::values::{Strings, guarded, optional, pairs, strings};

static SESSION: OnceLock<Session> = OnceLock::new();

pub fn session() -> &'static Session {
    SESSION
        .get()
        .expect("the shim goes on only if the session has started")
}

fn or_minus_one(number: Option<u32>) -> jint {
    number.map_or(-1, u32::cast_signed)
}

#[unsafe(no_mangle)]
pub extern "system" fn Java_dev_pickglass_NativeCore_start<'local>(
    env: EnvUnowned<'local>,
    _: JObject<'local>,
    project: JString<'local>,
    properties: Strings<'local>,
    jvm: Strings<'local>,
    arguments: Strings<'local>,
    addresses: JLongArray<'local>,
) -> bool {
    guarded(env, false, |env| {
        // Each panic is caught and put into words, so Rust's own report would only repeat it.
        std::panic::set_hook(Box::new(|_| ()));
        let [java_home, java_version, class_path, own_jar] = strings(env, &jvm)?
            .try_into()
            .expect("the shim passes four values");
        let launch = Launch {
            project: project.try_to_string(env)?.into(),
            properties: pairs(env, &properties)?,
            java_home,
            java_version,
            class_path,
            own_jar: own_jar.into(),
            arguments: strings(env, &arguments)?,
        };
        let Some(session) = Session::start(&launch) else {
            return Ok(false);
        };
        addresses.set_region(env, 0, &session.addresses().map(|address| address as i64))?;
        Ok(SESSION.set(session).is_ok())
    })
}

#[unsafe(no_mangle)]
pub extern "system" fn Java_dev_pickglass_NativeCore_needsShadows<'local>(
    env: EnvUnowned<'local>,
    _: JObject<'local>,
) -> bool {
    guarded(env, false, |_| Ok(session().needs_shadows()))
}

#[unsafe(no_mangle)]
pub extern "system" fn Java_dev_pickglass_NativeCore_shadowsHidden<'local>(
    env: EnvUnowned<'local>,
    _: JObject<'local>,
    failure: JString<'local>,
) {
    guarded(env, (), |env| {
        session().shadows_hidden(optional(env, &failure)?.as_deref());
        Ok(())
    });
}

#[unsafe(no_mangle)]
pub extern "system" fn Java_dev_pickglass_NativeCore_wants<'local>(
    env: EnvUnowned<'local>,
    _: JObject<'local>,
    name: JString<'local>,
    is_jdk: bool,
) -> bool {
    guarded(env, false, |env| {
        Ok(session().wants(&name.mutf8_chars(env)?.to_str(), is_jdk))
    })
}

#[unsafe(no_mangle)]
pub extern "system" fn Java_dev_pickglass_NativeCore_rewrite<'local>(
    env: EnvUnowned<'local>,
    _: JObject<'local>,
    name: JString<'local>,
    bytes: JByteArray<'local>,
    loaders: JIntArray<'local>,
    again: bool,
) -> JByteArray<'local> {
    guarded(env, JByteArray::default(), |env| {
        let name = optional(env, &name)?;
        let bytes = env.convert_byte_array(&bytes)?;
        let mut numbers = vec![0; loaders.len(env)?];
        loaders.get_region(env, 0, &mut numbers)?;
        let loaders: Vec<_> = numbers
            .into_iter()
            .map(|it| LoaderId(it.cast_unsigned()))
            .collect();
        match session().rewrite(name.as_deref(), &bytes, &loaders, again) {
            Some(rewritten) => env.byte_array_from_slice(&rewritten),
            None => Ok(JByteArray::default()),
        }
    })
}

#[unsafe(no_mangle)]
pub extern "system" fn Java_dev_pickglass_NativeCore_link<'local>(
    env: EnvUnowned<'local>,
    _: JObject<'local>,
    link: jint,
    numbers: JIntArray<'local>,
    names: Strings<'local>,
) -> bool {
    guarded(env, false, |env| {
        let Some(link) = session().link(link.cast_unsigned()) else {
            return Ok(false);
        };
        let binary = |internal: String| internal.replace('/', ".");
        let (cell, texts) = match link.shadow {
            Shadow::Field {
                receiver,
                declarer,
                name,
            } => (None, vec![name, binary(receiver), binary(declarer)]),
            Shadow::Introduced { name } => (None, vec![name]),
            Shadow::Cell(cell) => (Some(cell), Vec::new()),
        };
        numbers.set_region(
            env,
            0,
            &[link.read, link.write.map(u32::from), cell].map(or_minus_one),
        )?;
        for (index, text) in texts.iter().enumerate() {
            let text = JString::from_str(env, text)?;
            names.set_element(env, index, text)?;
        }
        Ok(true)
    })
}

#[unsafe(no_mangle)]
pub extern "system" fn Java_dev_pickglass_NativeCore_cell<'local>(
    env: EnvUnowned<'local>,
    _: JObject<'local>,
    loader: jint,
    class: JString<'local>,
    field: JString<'local>,
) -> jint {
    guarded(env, -1, |env| {
        let class = class.try_to_string(env)?.replace('.', "/");
        let field = field.try_to_string(env)?;
        Ok(or_minus_one(session().cell(
            LoaderId(loader.cast_unsigned()),
            &class,
            &field,
        )))
    })
}

#[unsafe(no_mangle)]
pub extern "system" fn Java_dev_pickglass_NativeCore_initializer<'local>(
    env: EnvUnowned<'local>,
    _: JObject<'local>,
    initializer: jint,
    entering: bool,
) {
    guarded(env, (), |_| {
        session().initializer(initializer.cast_unsigned(), entering);
        Ok(())
    });
}

#[unsafe(no_mangle)]
pub extern "system" fn Java_dev_pickglass_NativeCore_event<'local>(
    env: EnvUnowned<'local>,
    _: JObject<'local>,
    framework: jint,
    kind: jint,
    id: JString<'local>,
    name: JString<'local>,
) {
    guarded(env, (), |env| {
        session().event(Event {
            framework: Framework::from_number(framework).expect("the shim knows no other"),
            kind: EventKind::from_number(kind).expect("the shim knows no other"),
            id: optional(env, &id)?.unwrap_or_default(),
            name: optional(env, &name)?.unwrap_or_default(),
        });
        Ok(())
    });
}

#[unsafe(no_mangle)]
pub extern "system" fn Java_dev_pickglass_NativeCore_warn<'local>(
    env: EnvUnowned<'local>,
    _: JObject<'local>,
    message: JString<'local>,
) {
    guarded(env, (), |env| {
        warn(&message.try_to_string(env)?);
        Ok(())
    });
}

#[unsafe(no_mangle)]
pub extern "system" fn Java_dev_pickglass_NativeCore_close<'local>(
    env: EnvUnowned<'local>,
    _: JObject<'local>,
    loaded: JString<'local>,
) {
    guarded(env, (), |env| {
        let loaded = loaded.try_to_string(env)?;
        session().close(
            loaded
                .split_terminator('/')
                .map(|name| name.replace('.', "/")),
        );
        Ok(())
    });
}
