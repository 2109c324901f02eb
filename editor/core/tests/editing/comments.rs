use weft_doc::{Branch, DocumentId, Key, WorkspaceId};

use crate::{conflicts::pair, team::*};

#[test]
fn a_reply_waits_in_the_inbox_until_it_is_read_and_no_comment_moves_the_revision() {
    let [mut a, mut b] = pair(["/World/X"]);
    let (here, x, revision) = (a.here(), a.id("/World/X"), a.editor.revision(WorkspaceId::MAIN));
    let thread = a.editor.comment(here, Some(x), [0.0; 3], "Too big? <b>").unwrap();
    sync(&mut a, &mut b);
    assert_eq!((b.editor.inbox().unwrap().len(), b.editor.threads(here.workspace).unwrap()[0].unread), (0, 1));
    b.editor.reply(&thread, "A little").unwrap();
    sync(&mut a, &mut b);

    assert_eq!(a.editor.inbox().unwrap()[0].text, "A little");
    a.editor.mark_read(&thread).unwrap();
    let mut a = a.restart();
    assert!(a.editor.inbox().unwrap().is_empty());
    assert_eq!(a.editor.revision(WorkspaceId::MAIN), revision);

    b.apply([serde_json::json!({ "op": "rename", "entity": "/World/X", "name": "Crate" })]);
    b.editor.set_resolved(&thread, true).unwrap();
    sync(&mut a, &mut b);
    let seen = a.editor.threads(here.workspace).unwrap().remove(0);
    let said: Vec<_> = seen.messages.iter().map(|it| (it.author.name.as_str(), it.text.as_str())).collect();
    assert_eq!(said, [("A", "Too big? <b>"), ("B", "A little")]);
    assert_eq!((seen.path.as_deref(), seen.resolved), (Some("/World/Crate"), true));
    a.editor.set_resolved(&thread, false).unwrap();
    assert!(!a.editor.threads(here.workspace).unwrap()[0].resolved);
}

#[test]
fn nobody_can_write_a_comment_under_another_name() {
    let [a, mut b] = team();
    let key = Key::new("thread:0", a.editor.me(), "message:0");
    assert!(b.write_raw(Branch::only(DocumentId::COMMENTS), key, "{}".into()).is_err());
}
