//! Two hundred students following a teacher, with the record on.

use crate::emulator::Model;
use crate::student::Student;
use crate::{MEDIUM_SCREEN, PASSCODE, Timings, open, peak_megabytes};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

const STUDENTS: usize = 200;
const CLASS_STEPS: usize = 100;
const STEP_INTERVAL: Duration = Duration::from_millis(100);

const IN_CELLS: [Model; 4] = [Model::Plain; 4];
const HALF_IN_PIXELS: [Model; 4] = [Model::Plain, Model::Kitty, Model::Plain, Model::Sixel];

/// The students take the models in turn, and so many sizes of window.
struct Room {
    settings: &'static str,
    models: [Model; 4],
    sizes: usize,
}

pub fn run() {
    let rooms = [
        Room { settings: "--lr 0.01", models: IN_CELLS, sizes: 1 },
        Room { settings: "--lr 0.01", models: HALF_IN_PIXELS, sizes: 1 },
        Room { settings: "--example race", models: HALF_IN_PIXELS, sizes: 1 },
        Room { settings: "--example race", models: HALF_IN_PIXELS, sizes: 5 },
    ];
    for room in rooms {
        tokio::runtime::Runtime::new().unwrap().block_on(classroom(room));
    }
}

async fn join(port: u16, name: &str) -> Student {
    Student::join(port, name, PASSCODE, MEDIUM_SCREEN, &[]).await
}

/// Seats a student who runs a costly problem at full speed.
async fn start_racer(port: u16) {
    let mut racer = join(port, "racer").await;
    racer.shows("t = 0").await;
    racer.send(":generate=blobs rows=10000 loss=logistic steps=1e9 tol=none speed=max\rp").await;
    tokio::spawn(async move { while racer.read("the next frame").await {} });
}

/// The step in the right half of the header.
fn step_shown(student: &Student) -> Option<usize> {
    let width = student.screen().size().1.get();
    let header = student.screen().contents_between(0, width / 2, 0, width);
    let (_, rest) = header.split_once("t = ")?;
    rest.split(' ').next()?.parse().ok()
}

/// How long after each of the teacher's `presses` this student saw its step, and the bytes that all took.
async fn follow(mut student: Student, presses: Arc<Mutex<Vec<Instant>>>) -> (Timings, usize) {
    let bytes_before = student.bytes_received;
    let mut timings = Timings::default();
    while timings.len() < CLASS_STEPS {
        if !student.read("the next step").await {
            break;
        }
        if student.terminal.is_mid_frame {
            continue;
        }
        let shown = step_shown(&student).unwrap_or(0);
        // A skipped frame counts as late until a later one arrives.
        for pressed in presses.lock().unwrap().iter().take(shown).skip(timings.len()) {
            timings.record_since(*pressed);
        }
    }
    assert!(!student.text().contains("too slow"), "a student has fallen back to cells");
    (timings, student.bytes_received - bytes_before)
}

async fn classroom(Room { settings, models, sizes }: Room) {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path().display();
    let command =
        format!("serve {settings} --listen 127.0.0.1:0 --host-key {folder}/key --record {folder}/record");
    let mut teacher = open(&command, MEDIUM_SCREEN);
    let port = teacher.shows("passcode").word_after("ssh -p ").parse().unwrap();
    let megabytes_when_empty = peak_megabytes(&teacher);

    let _never_read = join(port, "stalled").await;
    start_racer(port).await;
    let presses = Arc::new(Mutex::new(Vec::new()));
    let mut followers = Vec::new();
    for index in 0..STUDENTS {
        let model = models[index % models.len()];
        let size = MEDIUM_SCREEN.map(|side| side + (index % sizes) as u16);
        let mut student = Student::join_from(model, port, &format!("s{index}"), PASSCODE, size, &[]).await;
        if model == Model::Plain {
            student.shows("t = 0").await;
        } else {
            student.shows_in_pixels("t = 0").await;
        }
        followers.push(tokio::spawn(follow(student, presses.clone())));
    }

    // The last to join are still being sent their first chart.
    tokio::time::sleep(Duration::from_secs(1)).await;
    let mut clock = tokio::time::interval(STEP_INTERVAL);
    for _ in 0..CLASS_STEPS {
        clock.tick().await;
        presses.lock().unwrap().push(Instant::now());
        teacher.send(" ");
    }

    let mut timings = Timings::default();
    let mut bytes = 0;
    for follower in followers {
        let (own_timings, own_bytes) = follower.await.unwrap();
        timings.merge(own_timings);
        bytes += own_bytes;
    }
    let megabytes_each = (peak_megabytes(&teacher) - megabytes_when_empty) / STUDENTS as f64;
    let megabytes_a_second = bytes as f64 / 1e6 / (CLASS_STEPS as f64 * STEP_INTERVAL.as_secs_f64());
    println!(
        "{STUDENTS} students [{settings}] {models:?} in {sizes} sizes, teacher's key to their frame: {timings}; \
         {megabytes_a_second:.1} MB/s; {megabytes_each:.2} MB each"
    );
}
