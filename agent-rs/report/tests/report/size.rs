//! The page of a large project: what it holds, and how little of that each view reads and shows.

use serde_json::json;

use crate::large;
use crate::reader::Reader;

#[test]
fn the_page_is_smaller_than_its_sources_and_its_first_screen_comes_before_nearly_all_data() {
    let (report, sources) = large::project(30, 1);
    let page = large::page(&report, &sources);
    let text: usize = sources.values().map(String::len).sum();
    assert!(
        page.len() < text * 3 / 4,
        "{} bytes for {text} of sources",
        page.len()
    );
    let (before, _) = page.split_once("<script>").unwrap();
    // The overview, and at most one file for each of the first findings.
    assert!((2..=6).contains(&before.matches("<script").count()));
}

#[test]
fn each_view_reads_only_its_own_blocks_and_shows_a_little_at_a_time() {
    if !pickglass_testkit::full() {
        return;
    }
    // Two modules, and a few more files than Commons Lang has.
    let (report, sources) = large::project(280, 1);
    let mut reader = Reader::of(&large::page(&report, &sources));
    let blocks = "[...blocksRead.keys()]";
    let lists = format!("{blocks}.filter((name) => !name.startsWith('file-')).sort()");
    assert_eq!(reader.ask(&lists), json!([]));
    assert!(reader.ask(&format!("{blocks}.length")).as_u64() <= Some(5));
    assert_eq!(reader.texts("td:first-child"), ["part0", "part1"]);

    reader.follow(".finding a");
    assert_eq!(reader.ask(&lists), json!(["aspects", "outputs", "pairs"]));
    let row = "findAll('.chosen')[0].getBoundingClientRect()";
    assert_eq!(
        reader.ask(&format!("{row}.top > 0 && {row}.bottom < innerHeight")),
        true
    );

    // The rows of a file come a block at a time, and in the end they are all there.
    let file = sources.keys().find(|it| it.ends_with("Test.java")).unwrap();
    let rows = format!(
        "(async () => {{
           const first = new Promise((resolve) => new MutationObserver(() => resolve(findAll('.row').length)).observe(byId('view'), {{ childList: true }}));
           location.hash = '#view=source&file={file}&line=400';
           const isDeferred = (await first) < 250;
           await allRows();
           return [isDeferred, findAll('.row').length, scrollY > 0];
         }})()"
    );
    assert_eq!(reader.ask(&rows), json!([true, 501, true]));

    reader.go("#view=tests");
    assert_eq!(reader.texts("tbody tr").len(), 50);
    assert_eq!(reader.texts(".more"), ["Show more (67,150 left)"]);
    reader.ask("findAll('.more')[0].click()");
    assert_eq!(reader.texts("tbody tr").len(), 250);
    let pairs = &report.dataflow.as_ref().unwrap().associations;
    let covering = pairs.iter().find_map(|it| it.tests.first()).unwrap();
    let test = report.tests.iter().find(|it| it.id == *covering).unwrap();
    reader.go(&format!("#view=test&name={}", test.name));
    assert_eq!(
        reader.ask(&format!(
            "{blocks}.filter((name) => name.startsWith('results'))"
        )),
        json!(["results-0"])
    );
    reader.follow("td a[href*='def=']");
    assert_eq!(
        reader.texts("#panel .pair.good .more")[0],
        "Show more (15 left)"
    );

    let mut addresses = reader.one_address_of_each_view();
    addresses.push("#view=search&name=e".to_owned());
    for address in addresses {
        reader.go(&address);
        let elements = reader.ask("findAll('main *').length").as_u64().unwrap();
        assert!(elements < 8000, "{address} has {elements} elements");
    }
    reader.finish();
}
