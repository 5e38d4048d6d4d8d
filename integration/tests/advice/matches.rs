//! The committed list of what each advice matches.

use std::fs;

use pickglass_integration::Scratch;
use pickglass_testkit::Finished;

const LIST: &str = "pickglass-matches.txt";

const AUDIT: &str = "package shop; aspect Audit {
    before(): execution(* Order.pay*(..)) {}
    after(): call(* Order.größe()) {} }";

const ORDER: &str = "package shop; public class Order {
    void payCash() {}
    void payCard(int number) {}
    int größe() { return 1; }
    public static void main(String[] none) { new Order().größe(); } }";

const WRITTEN: &str = "\
# What each advice matches. Pickglass's `check` fails if that changes.
format 1

shop.Audit.after#1
  method-call(int shop.Order.größe()) in shop.Order.main

shop.Audit.before#1
  method-execution(void shop.Order.payCard(int))
  method-execution(void shop.Order.payCash())
";

fn measure(scratch: &mut Scratch, order: &str) {
    scratch.pickglass("prepare").succeeded();
    scratch
        .main_source("shop/Audit.aj", AUDIT)
        .main_source("shop/Order.java", order);
    scratch.ajc(&[]).run_main("shop.Order");
}

#[track_caller]
fn assert_ends(finished: &Finished, code: i32, words: &[&str]) {
    assert_eq!(finished.status.code(), Some(code), "{finished}");
    for words in words {
        assert!(
            finished.output().contains(words),
            "no `{words}` in {finished}"
        );
    }
}

#[test]
fn an_edit_that_changes_a_match_fails_check_until_the_list_is_refreshed() {
    let mut scratch = Scratch::new();
    measure(&mut scratch, ORDER);
    assert_ends(&scratch.pickglass("matches"), 0, &["3 matches"]);
    assert_eq!(fs::read_to_string(scratch.path(LIST)).unwrap(), WRITTEN);

    measure(&mut scratch, &ORDER.replace("\n", "\n\n"));
    assert_ends(&scratch.pickglass("check"), 0, &["matches what is listed"]);

    let renamed = ORDER.replace("void payCash", "void payload() {} void settle");
    measure(&mut scratch, &renamed);
    let changes = [
        "- shop.Audit.before#1 no longer matches method-execution(void shop.Order.payCash())",
        "+ shop.Audit.before#1 now matches method-execution(void shop.Order.payload())",
        "pickglass.jar matches",
    ];
    assert_ends(&scratch.pickglass("check"), 1, &changes);
    assert_eq!(fs::read_to_string(scratch.path(LIST)).unwrap(), WRITTEN);
    scratch.pickglass("matches").succeeded();
    scratch.pickglass("check").succeeded();
}

#[test]
fn the_list_is_read_as_people_save_it_and_a_mistake_is_shown_in_place() {
    let mut scratch = Scratch::new();
    measure(&mut scratch, ORDER);
    for saved in [
        format!("\u{feff}{}", WRITTEN.replace('\n', "\r\n")),
        WRITTEN.replace('\n', " \n\n").replace("\n  ", "\n\t"),
        WRITTEN.replace('\n', "\r"),
        WRITTEN.replace("format", "Format").trim_end().to_owned(),
    ] {
        assert_ends(
            &scratch.file(LIST, saved).pickglass("check"),
            0,
            &["matches what is listed"],
        );
    }
    for (from, to, words) in [
        (
            "format 1",
            "format 2",
            ["pickglass-matches.txt:2", "`format 1`"],
        ),
        (
            "shop.Audit.after#1",
            "",
            ["pickglass-matches.txt:5", "under no advice"],
        ),
        (
            "shop.Audit.before#1",
            "<<<<<<< HEAD",
            ["pickglass-matches.txt:7", "neither advice nor"],
        ),
    ] {
        assert_ends(
            &scratch
                .file(LIST, WRITTEN.replace(from, to))
                .pickglass("check"),
            2,
            &words,
        );
    }
    scratch.file(LIST, WRITTEN).property("analyses", "lines");
    assert_ends(
        &scratch.pickglass("check"),
        1,
        &["needs the analysis `advice`"],
    );
}
