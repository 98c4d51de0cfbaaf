//! A class on loopback: the real server, a teacher in a pseudo-terminal, and students in this process.

use crate::class::{Class, HOST_KEY, PASSCODE};
use crate::emulator::Model;
use crate::pty::Pty;
use crate::student::{self, Connection, Student, is_passcode_accepted};
use crate::support::{DEFAULT_SIZE, Folder, Outcome, Process, assert_below, assert_lacks, unwrap_lines};
use crate::wait::in_time;
use russh::client::Msg;
use russh::keys::{Algorithm, PrivateKey, PrivateKeyWithHashAlg};
use russh::{Channel, ChannelMsg};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

/// A class with two students in it.
struct SmallClass {
    class: Class,
    ana: Student,
    bia: Student,
}

impl SmallClass {
    /// Both follow the teacher to step 2. Bia's terminal is small, ASCII and Portuguese.
    async fn following() -> Self {
        let mut class = Class::begin(&[]);
        let mut ana = class.join("ana").await;
        let mut bia = Student::join(class.port, "bia", PASSCODE, [60, 20], &[("LANG", "pt_BR")]).await;
        class.teacher.shows("2 here").send("  ");
        ana.shows("0.8750").await;
        bia.shows("0.8750").await;
        Self { class, ana, bia }
    }

    /// Ana has then taken a copy and made it converge, and the teacher has gone on to step 3.
    async fn with_one_copy() -> Self {
        let Self { mut class, mut ana, mut bia } = Self::following().await;
        ana.send("\t").await;
        ana.shows("Data and model").await;
        ana.send("+++ ").await;
        ana.shows("your own copy").await;
        ana.shows("converged").await;
        class.teacher.send(" ").shows("1.1563");
        bia.shows("1.1563").await;
        Self { class, ana, bia }
    }

    /// Both were given a copy at step 1, and Ana's diverges. Bia's name has an escape sequence in it.
    async fn assigned() -> Self {
        let mut class = Class::begin(&[]);
        let mut ana = class.join("ana").await;
        let mut bia = class.join("bia\x1b[2J").await;
        class.teacher.send(" :assign\r");
        bia.shows("your own copy").await;
        ana.shows("your own copy").await;
        ana.send(":lr=0.9\r  ").await;
        ana.shows("diverging").await;
        Self { class, ana, bia }
    }

    /// The teacher has then picked Ana's run from the roster.
    async fn showing_a_copy() -> Self {
        let Self { mut class, mut ana, bia } = Self::assigned().await;
        class.teacher.send("k").shows("diverging");
        class.teacher.send("\r").shows("Showing ana's run").shows("t = 3");
        ana.shows("called everyone back").await;
        Self { class, ana, bia }
    }

    /// Ana has then gone back to her copy, and the teacher has called her to the run at step 1.
    async fn recalled() -> Self {
        let Self { mut class, mut ana, bia } = Self::showing_a_copy().await;
        ana.send("f").await;
        ana.shows("your own copy").await;
        class.teacher.send(":recall\r").shows("t = 1");
        Self { class, ana, bia }
    }

    /// The teacher has then asked for the next θ. Ana has answered rightly, and Bia wrongly.
    async fn polled() -> Self {
        let Self { mut class, mut ana, mut bia } = Self::recalled().await;
        class.teacher.send(":poll\r").shows("= ?");
        ana.shows("Poll:").await;
        ana.shows("= ?").await;
        ana.send("\r7/8\r").await;
        ana.shows("is in").await;
        bia.shows("Poll:").await;
        bia.send("\r1\r").await;
        bia.shows("is in").await;
        Self { class, ana, bia }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_follower_picks_her_own_view() {
    let mut small = SmallClass::following().await;
    small.ana.send("\t").await;
    small.ana.shows("Data and model").await;
    small.ana.shows("teacher's run").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_follower_has_her_own_language_and_characters() {
    let mut small = SmallClass::following().await;
    small.bia.shows("convergindo").await;
    assert!(small.bia.text().is_ascii(), "{}", small.bia.text());
}

#[tokio::test(flavor = "multi_thread")]
async fn the_teachers_step_does_not_reach_a_copy() {
    let mut small = SmallClass::with_one_copy().await;
    // Opening and closing the help gets her a frame from after that step.
    small.ana.send("?").await;
    small.ana.shows("Keys").await;
    small.ana.send("?").await;
    small.ana.shows("2.0000").await;
    assert_lacks(&small.ana.text(), "1.1563");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_student_goes_back_and_forth_between_her_copy_and_the_teachers_run() {
    let mut small = SmallClass::with_one_copy().await;
    small.ana.send("f").await;
    small.ana.shows("1.1563").await;
    small.ana.send("f").await;
    small.ana.shows("converged").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_teachers_lesson_reaches_a_follower_in_her_own_language() {
    let mut small = SmallClass::with_one_copy().await;
    small.class.teacher.send(":lesson 3\r");
    small.bia.shows("A taxa de aprendizado").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_name_loses_its_escape_sequence_in_the_roster() {
    let mut small = SmallClass::assigned().await;
    small.class.teacher.send("k").shows("bia2j");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_copy_that_the_teacher_shows_reaches_the_others() {
    let mut small = SmallClass::showing_a_copy().await;
    small.bia.shows("You see ana's run").await;
    small.bia.shows("t = 3").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_recall_brings_a_student_to_the_teachers_run() {
    let mut small = SmallClass::recalled().await;
    small.ana.shows("called everyone back").await;
    small.ana.shows("t = 1").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_poll_hides_its_answer_until_the_teacher_steps() {
    let mut small = SmallClass::polled().await;
    assert_lacks(&small.bia.text(), "0.875");
    small.class.teacher.shows("2 answers").send(" ");
    small.bia.shows("θ = 0.875. The class said").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_spread_is_on_the_teachers_screen_only_after_the_step_and_each_student_has_a_verdict() {
    let mut small = SmallClass::polled().await;
    assert_lacks(&small.class.teacher.shows("2 answers").text(), "0.875");
    small.class.teacher.send(" ").shows("✓ 0.875 █████ 1");
    small.ana.shows("Your answer, 7/8, is right.").await;
    small.bia.shows("You said 1; the answer is 0.875.").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_copy_lasts_through_being_shown_a_recall_and_a_poll() {
    let mut small = SmallClass::polled().await;
    small.class.teacher.shows("2 answers").send(" ");
    small.bia.shows("The class said").await;
    small.ana.send("f").await;
    small.ana.shows("diverging").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_student_is_removed_by_the_name_in_the_roster() {
    let mut small = SmallClass::assigned().await;
    small.class.teacher.send(":remove bia2j\r");
    small.bia.assert_sent_away("removed you").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn ending_the_class_sends_a_student_away() {
    let mut small = SmallClass::assigned().await;
    small.class.teacher.send("q").shows("End the class").send("y");
    small.ana.assert_sent_away("The class has ended").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_name_in_use_gets_a_number_and_none_of_the_others_work() {
    let class = Class::begin(&[]);
    let mut ana = class.join("ana").await;
    ana.send("    ").await;
    ana.shows("t = 4").await;

    let mut namesake = class.join("Ana").await;
    namesake.shows("You are here as ana-2").await;
    namesake.shows("t = 0").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_student_who_comes_back_gets_their_copy_back_even_after_a_namesake() {
    let mut class = Class::begin(&[]);
    let mut ana = class.join("ana").await;
    ana.send("    ").await;
    ana.shows("t = 4").await;
    class.join("Ana").await;
    ana.drop_connection().await;

    let is_ana_away = |line: &str| line.contains("ana  ") && line.contains("away");
    class.teacher.send("k").wait_until("ana to be listed as away", |pty| pty.text().lines().any(is_ana_away));

    let mut ana = class.join("ana").await;
    ana.shows("t = 4").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_student_is_asked_before_leaving() {
    let class = Class::begin(&[]);
    let mut ana = class.join("ana").await;
    ana.send("    ").await;
    ana.shows("t = 4").await;
    ana.send("q").await;
    ana.shows("Leave the class?").await;
    ana.send("y").await;
    ana.assert_sent_away("You have left").await;
}

fn new_key() -> PrivateKey {
    PrivateKey::random(&mut rand::rng(), Algorithm::Ed25519).unwrap()
}

async fn is_key_accepted(connection: &mut Connection, name: &str, key: PrivateKey) -> bool {
    let key = PrivateKeyWithHashAlg::new(Arc::new(key), None);
    in_time(connection.authenticate_publickey(name, key)).await.unwrap().success()
}

#[tokio::test(flavor = "multi_thread")]
async fn only_the_passcode_or_a_listed_key_gets_in() {
    let listed_key = new_key();
    let folder = Folder::new();
    folder.write("keys", listed_key.public_key().to_openssh().unwrap());
    let class = Class::begin(&["--authorized-keys", &folder.path("keys"), "--max-students", "1"]);

    let mut eve = student::connect(class.port).await;
    assert!(!in_time(eve.authenticate_none("eve")).await.unwrap().success(), "no proof at all gets in");
    assert!(!is_key_accepted(&mut eve, "eve", new_key()).await, "a key that is not listed gets in");
    assert!(!is_passcode_accepted(&mut eve, "eve", "open-sesam").await, "a wrong passcode gets in");

    let mut with_key = student::connect(class.port).await;
    assert!(is_key_accepted(&mut with_key, "ana", listed_key).await, "the listed key does not get in");
    drop(with_key);
    class.join("ana").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_student_past_the_limit_is_told_that_the_class_is_full() {
    let class = Class::begin(&["--max-students", "1"]);
    let _ana = class.join("ana").await;
    let mut bia = Student::join(class.port, "bia", PASSCODE, DEFAULT_SIZE, &[]).await;
    bia.assert_sent_away("This class is full").await;
}

#[test]
#[cfg(unix)]
fn a_new_host_key_can_be_read_by_its_owner_alone() {
    use std::os::unix::fs::MetadataExt;
    let class = Class::begin(&[]);
    let mode = std::fs::metadata(class.folder.path(HOST_KEY)).unwrap().mode();
    assert_eq!(mode & 0o777, 0o600);
}

#[tokio::test(flavor = "multi_thread")]
async fn no_port_is_forwarded_and_the_connection_stays_usable() {
    let class = Class::begin(&[]);
    let connection = class.log_in("eve").await;
    let local = in_time(connection.channel_open_direct_tcpip("127.0.0.1", class.port.into(), "127.0.0.1", 1));
    assert!(local.await.is_err(), "local forwarding is allowed");
    let remote = in_time(connection.tcpip_forward("127.0.0.1", 0));
    assert!(remote.await.is_err(), "remote forwarding is allowed");
    in_time(connection.channel_open_session()).await.unwrap();
}

async fn assert_closes_with_no_output_or_success(mut session: Channel<Msg>) {
    let read_to_end = async {
        while let Some(message) = session.wait().await {
            let is_served =
                matches!(message, ChannelMsg::Data { .. } | ChannelMsg::ExitStatus { exit_status: 0 });
            assert!(!is_served, "the request got {message:?}");
        }
    };
    in_time(read_to_end).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn no_command_is_run() {
    let class = Class::begin(&[]);
    let connection = class.log_in("eve").await;
    let session = in_time(connection.channel_open_session()).await.unwrap();
    in_time(session.exec(true, "id")).await.unwrap();
    assert_closes_with_no_output_or_success(session).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn no_subsystem_is_offered() {
    let class = Class::begin(&[]);
    let connection = class.log_in("eve").await;
    let session = in_time(connection.channel_open_session()).await.unwrap();
    in_time(session.request_subsystem(true, "sftp")).await.unwrap();
    assert_closes_with_no_output_or_success(session).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn no_shell_is_offered_without_a_terminal() {
    let class = Class::begin(&[]);
    let connection = class.log_in("eve").await;
    let session = in_time(connection.channel_open_session()).await.unwrap();
    in_time(session.request_shell(true)).await.unwrap();
    assert_closes_with_no_output_or_success(session).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_student_can_neither_read_nor_write_a_file() {
    let class = Class::begin(&[]);
    let mut eve = class.join("eve").await;
    class.folder.write("a.csv", "x,y\n1,2\n2,4\n");
    let path = class.folder.path("a.csv");
    for command in ["data=", "setup ", "lesson ", "save ", "export "] {
        // Opening the prompt clears the last refusal.
        eve.send(":").await;
        eve.hides("no files").await;
        eve.send(&format!("{command}{path}\r")).await;
        eve.shows("no files in a classroom").await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_student_cannot_generate_large_data() {
    let class = Class::begin(&[]);
    let mut eve = class.join("eve").await;
    eve.send(":generate=line rows=9000000\r").await;
    eve.shows("at most 10000").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_student_follows_a_network_and_reshapes_her_copy_within_a_limit() {
    let mut class = Class::begin(&["--example", "xor"]);
    let mut ana = class.join("ana").await;
    class.teacher.send("  ");
    ana.shows("t = 2").await;
    ana.shows("2-4-2-1").await;
    ana.send(":hidden=3\r").await;
    ana.shows("2-3-1").await;
    ana.send(":hidden=100,100\r").await;
    ana.shows("at most 2000").await;
    class.teacher.shows("2-4-2-1");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_student_cannot_use_the_teachers_commands() {
    let class = Class::begin(&[]);
    let mut eve = class.join("eve").await;
    eve.send(":assign\r").await;
    eve.shows("for the teacher").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_student_who_sends_too_much_is_sent_away() {
    let class = Class::begin(&[]);
    let mut eve = class.join("eve").await;
    eve.send(&"x".repeat(40_000)).await;
    eve.assert_sent_away("Too much input").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_stalled_student_holds_nobody_up_and_is_right_on_resuming() {
    let mut class = Class::begin(&["--lr", "0.001"]);
    let mut stalled = class.join("stalled").await;
    let mut ana = class.join("ana").await;
    let mut racer = class.join("racer").await;
    racer.send(":steps=1e9 tol=none speed=max\rp").await;
    for t in 1..=150 {
        let step = format!("t = {t} /");
        class.teacher.send(" \t").shows(&step);
        ana.shows(&step).await;
    }
    stalled.shows("t = 150 /").await;
    assert_below("the stalled student's byte count", stalled.bytes_received, ana.bytes_received / 2);
    racer.shows("history is full").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_headless_host_gives_each_visitor_their_own() {
    let class = Class::begin(&["--headless"]);
    let mut ana = class.join("ana").await;
    let mut bia = class.join("bia").await;
    ana.send(":lesson 1\r").await;
    ana.shows("Loss and slope").await;
    bia.send(" ").await;
    bia.shows("t = 1").await;
    assert_lacks(&bia.text(), "Loss and slope");
}

#[test]
fn a_headless_host_does_not_print_a_passcode_that_it_was_given() {
    let class = Class::begin(&["--headless"]);
    assert_lacks(&class.teacher.text(), PASSCODE);
}

#[test]
#[ignore = "needs the OpenSSH client; .ci/run runs it"]
fn the_openssh_client_joins() {
    // A client that is still logging in hangs up on a keep-alive.
    const LONGER_THAN_A_KEEP_ALIVE: Duration = Duration::from_secs(17);

    let mut class = Class::begin(&[]);
    let port = class.port.to_string();
    let known_hosts = format!("UserKnownHostsFile={}", class.folder.path("known"));
    let arguments = [
        "ssh",
        "-F",
        "none",
        "-o",
        "StrictHostKeyChecking=no",
        "-o",
        &known_hosts,
        "-p",
        &port,
        "ana@127.0.0.1",
    ];
    let mut ssh = Pty::spawn(&arguments, &[], DEFAULT_SIZE);
    ssh.shows("password:");
    std::thread::sleep(LONGER_THAN_A_KEEP_ALIVE);
    ssh.send(&format!("{PASSCODE}\r")).shows("teacher's run");

    class.teacher.send("   ");
    ssh.shows("1.1563").send(" ").shows("your own copy");

    class.teacher.send("qy");
    ssh.shows("The class has ended");
    assert_eq!(ssh.wait_for_exit().exit_code(), 0);
    assert!(!ssh.screen().alternate_screen(), "the terminal is not restored");
}

#[tokio::test(flavor = "multi_thread")]
async fn being_called_back_loses_neither_a_half_typed_line_nor_a_copy() {
    let mut class = Class::begin(&[]);
    let mut ana = class.join("ana").await;
    ana.send(":goto 20\r").await;
    ana.shows("t = 20 /").await;
    ana.send(":lr=").await;
    ana.shows(":lr=").await;

    class.teacher.send(":recall\r");
    ana.shows("called everyone back").await;

    ana.send("0.7\r").await;
    ana.shows("new copy").await;
    ana.shows("0.7").await;
    ana.send(":earlier\r").await;
    ana.shows("t = 20 /").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn ending_the_class_is_always_asked_about() {
    let mut class = Class::begin(&[]);
    let mut ana = class.join("ana").await;
    for keys in ["\x03\x03", ":quit\r"] {
        class.teacher.send(keys).shows("End the class");
        class.teacher.send("n").hides("End the class");
    }
    class.teacher.send(" ");
    ana.shows("t = 1").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_removed_student_cannot_return_with_the_old_passcode() {
    const PASSCODE_LENGTH: usize = 8;

    let mut class = Class::begin(&[]);
    let mut eve = class.join("eve").await;
    let mut ana = class.join("ana").await;
    class.teacher.send(":remove eve\r").shows("everyone else stays");
    eve.assert_sent_away("removed you").await;

    let mut returning = student::connect(class.port).await;
    assert!(!is_passcode_accepted(&mut returning, "eva", PASSCODE).await, "the old passcode still gets in");

    let new_passcode = &class.teacher.word_after("passcode ")[..PASSCODE_LENGTH];
    let mut bia = Student::join(class.port, "bia", new_passcode, DEFAULT_SIZE, &[]).await;
    bia.shows("t = 0").await;

    class.teacher.send(" ");
    ana.shows("t = 1").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_locale_that_we_do_not_have_gets_the_language_of_the_class() {
    let class = Class::begin(&["--lang", "es"]);
    let mut luc = Student::join(class.port, "luc", PASSCODE, DEFAULT_SIZE, &[("LANG", "xx_XX.UTF-8")]).await;
    luc.shows("Iteraciones").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_student_can_give_up_a_costly_change() {
    let class = Class::begin(&["--generate", "wave", "--rows", "300000", "--lr", "0.1"]);
    let mut ana = class.join("ana").await;
    let factors: Vec<String> = (1..=200).map(|index| format!("a{index}")).collect();
    ana.send(&format!(":model=x*{}\r", factors.join("*"))).await;
    ana.shows("Esc gives up").await;

    // Esc counts only once the notice has been up long enough to be read.
    tokio::time::sleep(Duration::from_millis(600)).await;
    ana.send("\x1b").await;
    ana.hides("Esc gives up").await;

    ana.send(" ").await;
    ana.shows("t = 1 /").await;
    ana.shows("h(x) = wx + b").await;
}

fn serve_headless(folder: &Folder, options: &str) -> Outcome {
    folder.call(&format!("serve --headless --listen 127.0.0.1:0 {options}"))
}

#[test]
fn a_file_that_holds_no_key_is_refused_at_the_start() {
    let folder = Folder::new();
    folder.write("keys", "# ours\nnot a key\n");
    serve_headless(&folder, "--authorized-keys keys").assert_refused(&["keys: line 2"]);
    serve_headless(&folder, "--host-key keys").assert_refused(&["not a private key"]);
}

/// A folder that holds `key` and `key.pub`, as made by OpenSSH.
fn folder_with_key(kind: &str, passphrase: &str) -> Folder {
    let folder = Folder::new();
    let mut keygen = Command::new("ssh-keygen");
    keygen.args(["-q", "-t", kind, "-N", passphrase, "-f", &folder.path("key")]);
    assert!(Process::spawn(&mut keygen).wait_for_exit().success(), "ssh-keygen failed");
    folder
}

#[test]
#[ignore = "needs the OpenSSH client; .ci/run runs it"]
fn an_rsa_host_key_is_refused_as_such() {
    let folder = folder_with_key("rsa", "");
    serve_headless(&folder, "--host-key key").assert_refused(&["RSA"]);
}

#[test]
#[ignore = "needs the OpenSSH client; .ci/run runs it"]
fn a_host_key_with_a_passphrase_is_refused_as_such() {
    let folder = folder_with_key("ed25519", "a passphrase");
    serve_headless(&folder, "--host-key key").assert_refused(&["passphrase"]);
}

#[test]
#[ignore = "needs the OpenSSH client; .ci/run runs it"]
fn a_listed_rsa_key_is_named_to_the_teacher() {
    let folder = folder_with_key("rsa", "");
    let mut class = Class::begin(&["--authorized-keys", &folder.path("key.pub")]);
    let warning = "line 1: gradus cannot use a key of this kind (RSA)";
    class.teacher.wait_until(warning, |pty| unwrap_lines(&pty.text()).contains(warning));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_full_class_says_so_and_those_who_leave_make_room_without_losing_their_copy() {
    // Each seed's two million rows take 76 MB, so the budget holds about fourteen.
    let mut class =
        Class::begin(&["--generate", "line", "--rows", "2000000", "--lr", "0.1", "--view", "loss"]);
    let is_answered = |text: &str| text.contains("own copy") || text.contains("memory is full");
    let mut seated = Vec::new();
    let mut refused = loop {
        let seed = seated.len() + 1;
        let mut student = class.join(&format!("s{seed}")).await;
        student.send(&format!(":seed={seed}\r")).await;
        student.wait_until("a copy or a refusal", is_answered).await;
        if student.text().contains("memory is full") {
            break student;
        }
        seated.push(student);
        assert_below("the number of copies", seated.len(), 16);
    };

    seated[0].send("  ").await;
    seated[0].shows("t = 2").await;
    // Or the "1 here" that is waited for below would be that of the first student's joining.
    class.teacher.shows(&format!(" {} here", seated.len() + 1));
    for student in seated {
        student.drop_connection().await;
    }
    class.teacher.shows(" 1 here");

    refused.send(":seed=99\r").await;
    refused.shows("own copy").await;
    let mut returning = class.join("s1").await;
    returning.shows("own copy").await;
    returning.shows("t = 2").await;
}

#[tokio::test]
async fn each_student_is_drawn_for_their_own_terminal_and_left_with_no_image() {
    let mut class = Class::begin(&["--example", "ravine"]);
    let mut in_cells = class.join("cells").await;
    let mut in_pixels = Vec::new();
    for (name, model) in [("early", Model::Kitty), ("sixel", Model::Sixel)] {
        let mut student = Student::join_from(model, class.port, name, PASSCODE, DEFAULT_SIZE, &[]).await;
        student.shows_in_pixels("t = 0 /").await;
        in_pixels.push(student);
    }
    for t in 1..=3 {
        class.teacher.send(" ").shows(&format!("t = {t} /"));
        for student in &mut in_pixels {
            student.shows_in_pixels(&format!("t = {t} /")).await;
        }
    }
    in_cells.shows("t = 3 /").await;
    assert_eq!(in_cells.terminal.picture_frames, 0);

    let mut late = Student::join_from(Model::Kitty, class.port, "late", PASSCODE, DEFAULT_SIZE, &[]).await;
    late.shows_in_pixels("t = 3 /").await;
    assert!(late.terminal.pictures() == in_pixels[0].terminal.pictures());
    late.send("qy").await;
    late.assert_sent_away("").await;
    assert!(!late.terminal.has_pictures());
}
