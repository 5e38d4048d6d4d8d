//! Hands the shared join points of the map of advice to the interference analysis.

use std::cell::LazyCell;

use pickglass_advice::{self as advice, Application, Residue};
use pickglass_interference::Options;
use pickglass_interference::advice::{Analyser, Applied, Attachment, JoinPoint, suggestion};
use pickglass_program::Program;
use pickglass_report::{Id, wire};
use quick_xml::events::Event;

use super::advice::{Places, origin};
use crate::Project;
use crate::interference::{Section, Shared};
use crate::scope::ClassIndex;

/// Where the load-time weaver looks for its settings.
const WEAVER_FILES: [&str; 3] = [
    "META-INF/aop.xml",
    "META-INF/aop-ajc.xml",
    "org/aspectj/aop.xml",
];

/// `applications` has those of one join point together.
pub(super) fn section(
    program: &Program,
    applications: &[Application],
    project: &Project,
    places: &Places<'_>,
    options: Options,
) -> wire::Interference {
    let class_path = LazyCell::new(|| ClassIndex::open_class_path(&project.classpath));
    let library = |name: &str| class_path.bytes(name).ok();
    let mut analyser = Analyser::new(program, &library, &weavers_precedence(project), options);
    let shadows = applications.chunk_by(|a, b| a.join_point_key == b.join_point_key);
    // A proxy is around all that is woven into its bean, so each has its own order.
    let mechanisms = shadows.flat_map(|all| {
        [false, true]
            .map(|is_proxied| Vec::from_iter(all.iter().filter(|it| it.is_proxied() == is_proxied)))
    });
    let mut shared = Vec::from_iter(mechanisms.filter(|it| it.len() > 1));
    shared.sort_by_cached_key(|it| places.place(&it[0].join_point.at));

    let mut section = Section::default();
    for members in shared {
        let (first, own) = (members[0], &members[0].join_point);
        let join_point = JoinPoint {
            declaring: own.signature.declaring.clone(),
            name: own.signature.name.clone(),
            descriptor: own.signature.descriptor.clone(),
            advice: members.iter().map(|it| applied(it)).collect(),
        };
        let advice = members.iter().map(|it| {
            let wire::Advice {
                id,
                name,
                kind,
                at,
                origin,
            } = places.advice(it.advice.clone());
            let class = wire::AdviceClass::Invasive;
            wire::SharedAdvice {
                id,
                name,
                kind: Some(kind),
                class,
                at,
                origin,
            }
        });
        let mechanism = if first.is_proxied() {
            "proxy"
        } else {
            "weaving"
        };
        let shared = Shared {
            id: Id::of("shared-join-point", &[&first.join_point_key, mechanism]),
            name: own.name.clone(),
            at: places.place(&own.at),
            origin: origin(own.standing),
            advice: advice.collect(),
        };
        section.add(shared, &analyser.analyse(&join_point), |order| {
            suggestion(&join_point.advice, order)
        });
    }
    section.finish()
}

fn applied(application: &Application) -> Applied {
    let advice = &application.advice;
    Applied {
        name: advice.name.clone(),
        aspect: advice.aspect.clone(),
        kind: advice.kind,
        method: advice.method,
        attachment: match &application.attachment {
            advice::Attachment::Woven(site) => Attachment::Woven(site.clone()),
            advice::Attachment::Proxied(depth) => Attachment::Proxied {
                depth: *depth,
                is_dynamic: application.residues.contains(&Residue::Dynamic),
            },
        },
    }
}

/// The `precedence` of each `concrete-aspect` in the project's own aop.xml files.
fn weavers_precedence(project: &Project) -> Vec<String> {
    let files =
        (project.classpath.iter()).flat_map(|folder| WEAVER_FILES.map(|it| folder.join(it)));
    let mut lists = Vec::new();
    for text in files.filter_map(|it| std::fs::read(it).ok()) {
        let text = String::from_utf8_lossy(&text);
        let mut reader = quick_xml::Reader::from_str(&text);
        // The weaver itself reports a file that is malformed.
        while let Ok(event) = reader.read_event()
            && event != Event::Eof
        {
            if let Event::Start(tag) | Event::Empty(tag) = event
                && let Ok(Some(list)) = tag.try_get_attribute("precedence")
            {
                lists.extend(list.unescape_value().map(String::from));
            }
        }
    }
    lists
}
