//! What a server refuses, and what does not harm it.

use super::client::*;
use super::serve;
use crate::fuzz;
use crate::support::*;
use glam::Vec2;
use rmpv::Value;
use std::io::Write;

#[test]
fn what_is_not_the_protocol_gets_a_reason() {
    let server = serve("--token sesame --max-clients 2");
    let hello = |protocol: u32, token: &str| {
        let mut client = Client::connect(&server);
        client.send("hello", map([("protocol", protocol.into()), ("token", token.into())]));
        client
    };
    assert!(hello(1, "sesam").complaint().contains("token") && hello(2, "sesame").complaint().contains("protocol 2"));
    let mut browser = Client::connect(&server);
    browser.0.write_all(b"GET / HTTP/1.1\r\n\r\n").unwrap();
    assert!(browser.complaint().contains("`hello` must come first") && browser.hear().is_none());

    let [mut first, mut second] = [(); 2].map(|()| hello(1, "sesame"));
    [&mut first, &mut second].into_iter().for_each(|client| drop(client.next("welcome")));
    assert!(hello(1, "sesame").complaint().contains("--max-clients is 2"));
    first.act(0, &[], Vec::new());
    assert!(first.complaint().contains("`claim` a crowd"));
    for (crowd, words) in [("locals", "no remote crowd `locals`"), ("bleu", "did you mean `blue`")] {
        first.send("claim", map([("crowd", crowd.into())]));
        assert!(first.complaint().contains(words), "{crowd}");
    }
    first.send("claim", map([("crowd", "red".into())]));
    first.next("turn");
    second.send("claim", map([("crowd", "red".into())]));
    assert!(second.complaint().contains("claimed already"));
    let wave = |clip: &str| map([("motor", map([("agent", 1.into()), ("clip", clip.into())]))]);
    for (cycle, requests, words) in [
        (0, vec![map([("strips", map([("agent", 1.into()), ("action", "eat".into())]))])], "named \"eat\""),
        (0, vec![wave(&"a".repeat(2000))], "the limit is 1024"),
        (0, vec![wave("wave"); 200], "128 requests"),
        (1 << 40, Vec::new(), "but the server is at"),
    ] {
        first.act(cycle, &[], requests);
        assert!(first.complaint().contains(words), "{words}");
    }
    first.send("actions", map([("cycle", 0.into()), ("ids", Value::Binary(vec![1, 2, 3]))]));
    assert!(first.complaint().contains("4 for each row") && std::iter::from_fn(|| first.hear()).count() == 0);
    second.0.write_all(&u32::MAX.to_le_bytes()).unwrap();
    assert!(second.complaint().contains("but the limit is 67108864"));
}

#[test]
fn no_damaged_message_harms_the_run() {
    let requests = vec![
        map([("strips", map([("agent", 1.into()), ("action", "take".into()), ("arguments", Value::from_iter([2]))]))]),
        map([("message", map([("agent", 1.into()), ("to", 3.into()), ("content", 7.5.into())]))]),
        map([("motor", map([("agent", 2.into()), ("clip", "wave".into())]))]),
    ];
    let (ids, velocities) = (("ids", raw(&[1_u32, 2])), ("velocities", raw(&[1_f32, 0.5, -1.0, 0.25])));
    let messages = [
        encoded("actions", map([("cycle", 0.into()), ids, velocities, ("requests", requests.into())])),
        encoded("watch", map([("view", Value::from_iter([-3.5, -3.5, 3.5, 3.5])), ("most", 9.into())])),
    ];
    let (server, mut hang_ups) = (serve("--speed 50"), 0);
    let mut client = Client::claiming(&server, "red");
    for seed in 0..fuzz::rounds() {
        client.send_frame(&fuzz::damaged(&messages[seed as usize % 2], seed));
        client.send("claim", map([("crowd", "nobody".into())]));
        let is_last = |it: &Value| it["fatal"] == true.into() || it["message"].to_string().contains("nobody");
        if std::iter::repeat_with(|| client.next("error")).find(is_last).unwrap()["fatal"] == true.into() {
            server.wait_to_hear("so `red` stands still");
            (client, hang_ups) = (Client::claiming(&server, "red"), hang_ups + 1);
        }
    }
    let positions = column::<Vec2>(&client.next("turn")["positions"]);
    assert!(positions.len() == 2 && positions.iter().all(|it| it.abs().max_element() < 10.0), "{positions:?}");
    assert!(0 < hang_ups && hang_ups < fuzz::rounds());
}

#[test]
fn it_will_not_listen_beyond_this_machine_without_a_token() {
    let folder = Folder::new();
    assert!(folder.refusal("serve office --listen 0.0.0.0:0").contains("needs a token"));
    assert!(folder.refusal("serve office --listen 0 --lock-step").contains("controller = \"remote\""));
    assert!(folder.refusal("serve office --listen 127.0.0.1:99999").contains("write an address as"));
    assert!(folder.refusal("serve office --listen 99999").contains("a port is at most 65535"));
}
