//! A class on loopback: the real server, a teacher in a pseudo-terminal, and students in this process.

use crate::pty::{PATIENCE, Pty};
use crate::student::{self, Student};
use crate::support::GRADUS;
use russh::ChannelMsg;
use russh::keys::{Algorithm, PrivateKey, PrivateKeyWithHashAlg};
use std::sync::Arc;
use tempfile::TempDir;

pub const PASSCODE: &str = "open-sesame";

pub struct Class {
    pub teacher: Pty,
    pub port: u16,
    pub folder: TempDir,
}

impl Class {
    pub fn begin(more: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let key = folder.path().join("keys/host");
        let arguments =
            [&[GRADUS, "serve", "--listen", "127.0.0.1:0", "--host-key", key.to_str().unwrap()], more]
                .concat();
        let mut teacher = Pty::spawn(&arguments, &[("GRADUS_PASSCODE", PASSCODE)], [100, 30]);
        let text = teacher.shows("SHA256:").shows("--listen 0.0.0.0").text();
        let port = text.split("ssh -p ").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap();
        Self { teacher, port, folder }
    }

    async fn join(&self, name: &str) -> Student {
        let mut student = Student::join(self.port, name, PASSCODE, [80, 24], &[]).await;
        student.shows("t = ").await;
        student
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn students_follow_each_in_their_own_way_until_they_take_a_copy() {
    let mut class = Class::begin(&[]);
    let (mut ana, mut bia) = (
        class.join("ana").await,
        Student::join(class.port, "bia", PASSCODE, [60, 20], &[("LANG", "pt_BR")]).await,
    );
    class.teacher.shows("2 here").send("  ");
    ana.shows("0.8750").await.send("\t").await.shows("Data and model").await.shows("teacher's run").await;
    assert!(bia.shows("convergindo").await.shows("0.8750").await.text().is_ascii());
    ana.send("+++ ").await.shows("your own copy").await.shows("converged").await;
    class.teacher.send(" ").shows("1.1563");
    bia.shows("1.1563").await;
    assert!(
        !ana.send("?")
            .await
            .shows("Keys")
            .await
            .send("?")
            .await
            .shows("2.0000")
            .await
            .text()
            .contains("1.1563")
    );
    ana.send("f").await.shows("1.1563").await.send("f").await.shows("converged").await;
    class.teacher.send(":lesson 3\r");
    bia.shows("A taxa de aprendizado").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_name_gets_its_copy_back_and_a_name_in_use_gets_a_number() {
    let mut class = Class::begin(&[]);
    let mut ana = class.join("ana").await;
    ana.send("    ").await.shows("t = 4").await;
    class.join("Ana").await.shows("You are here as ana-2").await.shows("t = 0").await;
    ana.drop_connection().await;
    class
        .teacher
        .send("k")
        .until(|pty| pty.text().lines().any(|line| line.contains("ana  ") && line.contains("away")));
    let mut ana = class.join("ana").await;
    ana.shows("t = 4")
        .await
        .send("q")
        .await
        .shows("Leave the class?")
        .await
        .send("y")
        .await
        .is_sent_away("You have left")
        .await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_teacher_assigns_shows_polls_recalls_removes_and_ends() {
    let mut class = Class::begin(&[]);
    let (mut ana, mut bia) = (class.join("ana").await, class.join("bia\x1b[2J").await);
    class.teacher.send(" :assign\r");
    bia.shows("your own copy").await;
    ana.shows("your own copy").await.send(":lr=0.9\r  ").await.shows("diverging").await;
    class
        .teacher
        .send("k")
        .shows("bia2j")
        .shows("diverging")
        .send("\r")
        .shows("Showing ana's run")
        .shows("t = 3");
    bia.shows("You see ana's run").await.shows("t = 3").await;
    ana.shows("called everyone back").await.send("f").await.shows("your own copy").await;
    class.teacher.send(":recall\r").shows("t = 1");
    ana.shows("called everyone back").await.shows("t = 1").await;
    class.teacher.send(":poll\r").shows("= ?");
    ana.shows("Poll:").await.shows("= ?").await.send("\r7/8\r").await.shows("is in").await;
    assert!(!bia.shows("Poll:").await.send("\r1\r").await.shows("is in").await.text().contains("0.875"));
    class.teacher.shows("2 answers").shows("0.875 █████ 1").send(" ");
    bia.shows("θ = 0.875. The class said").await;
    ana.send("f").await.shows("diverging").await;
    class.teacher.send(":remove bia2j\r");
    bia.is_sent_away("removed you").await;
    class.teacher.send("q").shows("End the class").send("y");
    ana.is_sent_away("The class has ended").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn only_the_passcode_or_a_listed_key_gets_in() {
    let [listed, other] =
        [0, 1].map(|_| Arc::new(PrivateKey::random(&mut rand::rng(), Algorithm::Ed25519).unwrap()));
    let keys = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&keys, listed.public_key().to_openssh().unwrap()).unwrap();
    let class = Class::begin(&["--authorized-keys", keys.path().to_str().unwrap(), "--max-students", "1"]);
    let mut visitor = student::connect(class.port).await;
    assert!(!visitor.authenticate_none("eve").await.unwrap().success());
    assert!(
        !visitor
            .authenticate_publickey("eve", PrivateKeyWithHashAlg::new(other, None))
            .await
            .unwrap()
            .success()
    );
    assert!(!visitor.authenticate_password("eve", "open-sesam").await.unwrap().success());
    assert!(
        student::connect(class.port)
            .await
            .authenticate_publickey("ana", PrivateKeyWithHashAlg::new(listed, None))
            .await
            .unwrap()
            .success()
    );
    let _seated = class.join("ana").await;
    Student::join(class.port, "bia", PASSCODE, [80, 24], &[]).await.is_sent_away("This class is full").await;
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&class.folder.path().join("keys/host").metadata().unwrap())
            & 0o777,
        0o600
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn nothing_but_the_app_is_offered() {
    let class = Class::begin(&[]);
    for request in ["exec", "subsystem", "shell with no terminal"] {
        let connection = student::log_in(class.port, "eve", PASSCODE).await;
        assert!(
            connection
                .channel_open_direct_tcpip("127.0.0.1", class.port.into(), "127.0.0.1", 1)
                .await
                .is_err()
        );
        assert!(connection.tcpip_forward("127.0.0.1", 0).await.is_err());
        let mut session = connection.channel_open_session().await.unwrap();
        match request {
            "exec" => session.exec(true, "id").await,
            "subsystem" => session.request_subsystem(true, "sftp").await,
            _ => session.request_shell(true).await,
        }
        .unwrap();
        while let Some(message) = tokio::time::timeout(PATIENCE, session.wait()).await.unwrap() {
            assert!(
                !matches!(message, ChannelMsg::Data { .. } | ChannelMsg::ExitStatus { exit_status: 0 }),
                "{request}: {message:?}"
            );
        }
    }
    let (mut eve, path) = (class.join("eve").await, class.folder.path().join("a.csv").display().to_string());
    std::fs::write(&path, "x,y\n1,2\n2,4\n").unwrap();
    for line in ["data=", "setup ", "lesson ", "save ", "export "] {
        eve.send(":")
            .await
            .until(|text| !text.contains("no files"))
            .await
            .send(&format!("{line}{path}\r"))
            .await
            .shows("no files in a classroom")
            .await;
    }
    eve.send(":generate=line rows=9000000\r")
        .await
        .shows("at most 10000")
        .await
        .send(":assign\r")
        .await
        .shows("for the teacher")
        .await;
    eve.send(&"x".repeat(40_000)).await.is_sent_away("Too much input").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_stalled_student_holds_nobody_up_and_is_right_on_resuming() {
    let mut class = Class::begin(&["--lr", "0.001"]);
    let (mut stalled, mut ana, mut racer) =
        (class.join("stalled").await, class.join("ana").await, class.join("racer").await);
    racer.send(":steps=1e9 tol=none speed=max\rp").await;
    for t in 1..=150 {
        class.teacher.send(" \t").shows(&format!("t = {t} /"));
        ana.shows(&format!("t = {t} /")).await;
    }
    stalled.shows("t = 150 /").await;
    assert!(stalled.received < ana.received / 2, "{} bytes against {}", stalled.received, ana.received);
    racer.shows("history is full").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_headless_host_gives_each_visitor_their_own() {
    let class = Class::begin(&["--headless"]);
    assert!(!class.teacher.text().contains(PASSCODE));
    let (mut ana, mut bia) = (class.join("ana").await, class.join("bia").await);
    ana.send(":lesson 1\r").await.shows("Loss and slope").await;
    assert!(!bia.send(" ").await.shows("t = 1").await.text().contains("Loss and slope"));
}

#[test]
#[ignore = "needs the OpenSSH client; .ci/run runs it"]
fn the_openssh_client_joins() {
    let mut class = Class::begin(&[]);
    let (port, known) = (
        class.port.to_string(),
        format!("UserKnownHostsFile={}", class.folder.path().join("known").display()),
    );
    let mut ssh = Pty::spawn(
        &["ssh", "-F", "none", "-o", "StrictHostKeyChecking=no", "-o", &known, "-p", &port, "ana@127.0.0.1"],
        &[],
        [80, 24],
    );
    // Longer than the interval of a keep-alive, on which a client that is still logging in hangs up.
    ssh.shows("password:");
    std::thread::sleep(std::time::Duration::from_secs(17));
    ssh.send(&format!("{PASSCODE}\r")).shows("teacher's run");
    class.teacher.send("   ");
    ssh.shows("1.1563").send(" ").shows("your own copy");
    class.teacher.send("qy");
    assert!(
        ssh.shows("The class has ended").child.wait().unwrap().success()
            && !ssh.parser.screen().alternate_screen()
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn being_called_back_loses_neither_a_half_typed_line_nor_a_copy() {
    let mut class = Class::begin(&[]);
    let mut ana = class.join("ana").await;
    ana.send(":goto 20\r").await.shows("t = 20 /").await.send(":lr=").await.shows(":lr=").await;
    class.teacher.send(":recall\r");
    ana.shows("called everyone back").await.send("0.7\r").await.shows("new copy").await.shows("0.7").await;
    ana.send(":earlier\r").await.shows("t = 20 /").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn ending_the_class_is_always_asked_about() {
    let mut class = Class::begin(&[]);
    let mut ana = class.join("ana").await;
    for keys in ["\x03\x03", ":quit\r"] {
        class
            .teacher
            .send(keys)
            .shows("End the class")
            .send("n")
            .until(|pty| !pty.text().contains("End the class"));
    }
    class.teacher.send(" ");
    ana.shows("t = 1").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_removed_student_cannot_return_with_the_old_passcode() {
    let mut class = Class::begin(&[]);
    let mut eve = class.join("eve").await;
    let mut ana = class.join("ana").await;
    let text = class.teacher.send(":remove eve\r").shows("everyone else stays").text();
    eve.is_sent_away("removed you").await;
    assert!(
        !student::connect(class.port).await.authenticate_password("eva", PASSCODE).await.unwrap().success()
    );
    let passcode = &text.split("passcode ").nth(1).unwrap()[..8];
    Student::join(class.port, "bia", passcode, [80, 24], &[]).await.shows("t = 0").await;
    class.teacher.send(" ");
    ana.shows("t = 1").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_locale_that_we_do_not_have_gets_the_language_of_the_class() {
    let class = Class::begin(&["--lang", "es"]);
    Student::join(class.port, "luc", PASSCODE, [80, 24], &[("LANG", "fr_FR.UTF-8")])
        .await
        .shows("Iteraciones")
        .await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_student_can_give_up_a_costly_change() {
    let class = Class::begin(&["--generate", "wave", "--rows", "300000", "--lr", "0.1"]);
    let mut ana = class.join("ana").await;
    let factors: Vec<String> = (1..=200).map(|index| format!("a{index}")).collect();
    ana.send(&format!(":model=x*{}\r", factors.join("*"))).await.shows("Esc gives up").await;
    tokio::time::sleep(std::time::Duration::from_millis(600)).await;
    ana.send("\x1b").await.until(|text| !text.contains("Esc gives up")).await;
    ana.send(" ").await.shows("t = 1 /").await.shows("h(x) = wx + b").await;
}

#[test]
fn a_file_that_holds_no_key_is_refused_at_the_start() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("keys"), "# ours\nnot a key\n").unwrap();
    let serve = |options: &str| {
        crate::support::call_in(
            folder.path(),
            &format!("serve --headless --listen 127.0.0.1:0 {options}"),
            b"",
        )
    };
    serve("--authorized-keys keys").refused(&["keys: line 2"]);
    serve("--host-key keys").refused(&["not a private key"]);
}

#[test]
#[ignore = "needs the OpenSSH client; .ci/run runs it"]
fn keys_that_cannot_serve_are_named() {
    let folder = tempfile::tempdir().unwrap();
    let make = |name: &str, kind: &str, passphrase: &str| {
        let mut keygen = std::process::Command::new("ssh-keygen");
        assert!(
            keygen
                .args(["-q", "-t", kind, "-N", passphrase, "-f"])
                .arg(folder.path().join(name))
                .status()
                .unwrap()
                .success()
        );
    };
    make("rsa", "rsa", "");
    make("locked", "ed25519", "a passphrase");
    let serve = |key: &str| {
        crate::support::call_in(
            folder.path(),
            &format!("serve --headless --listen 127.0.0.1:0 --host-key {key}"),
            b"",
        )
    };
    serve("rsa").refused(&["RSA"]);
    serve("locked").refused(&["passphrase"]);
    let keys = folder.path().join("rsa.pub");
    let mut class = Class::begin(&["--authorized-keys", keys.to_str().unwrap()]);
    class.teacher.until(|pty| {
        crate::support::flowed(&pty.text()).contains("line 1: gradus cannot use a key of this kind (RSA)")
    });
}

#[tokio::test(flavor = "multi_thread")]
async fn a_full_class_says_so_and_those_who_leave_make_room_without_losing_their_copy() {
    // Each seed's two million rows take 76 MB, so the budget holds about fourteen.
    let mut class =
        Class::begin(&["--generate", "line", "--rows", "2000000", "--lr", "0.1", "--view", "loss"]);
    let mut seated = Vec::new();
    let mut refused = loop {
        let seed = seated.len() + 1;
        let mut student = class.join(&format!("s{seed}")).await;
        student
            .send(&format!(":seed={seed}\r"))
            .await
            .until(|text| text.contains("own copy") || text.contains("memory is full"))
            .await;
        if student.text().contains("memory is full") {
            break student;
        }
        seated.push(student);
        assert!(seated.len() < 16);
    };
    seated[0].send("  ").await.shows("t = 2").await;
    for student in seated {
        student.drop_connection().await;
    }
    class.teacher.shows(" 1 here");
    refused.send(":seed=99\r").await.shows("own copy").await;
    class.join("s1").await.shows("own copy").await.shows("t = 2").await;
}
