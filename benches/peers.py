"""Time gradus beside JAX, NumPy, scikit-learn and polars on the same data, and compare the answers.

    pip install -r benches/requirements.txt
    python benches/peers.py [linear] [networks]
"""

import json
import multiprocessing
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import network_peers
import numpy as np
import polars as pl
import sklearn
from numpy.typing import NDArray
from sklearn.linear_model import SGDClassifier

jax.config.update("jax_enable_x64", True)
Floats = NDArray[np.float64]
Result = tuple[float, Floats]
ROOT = Path(__file__).resolve().parent.parent
ROWS, FEATURES, STEPS = 1_000_000, 20, 20
# Each loss's slope in the prediction, written by hand: it is faster than the peers' autodiff.
SLOPES: dict[str, Callable[[Any, Any, Any], Any]] = {
    "half-mse": lambda xp, p, y: p - y,
    "hinge": lambda xp, p, y: xp.where(y * p < 1, -y, 0.0),
    "logistic": lambda xp, p, y: -y / (1 + xp.exp(y * p)),
}


def timed(work: Callable[[], Any], units: int = 1, repeats: int = 5) -> Result:
    """The least time, in milliseconds a unit. Compiling falls in the first repeat, so it is not counted."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        answer = np.asarray(work(), dtype=np.float64)
        times.append(1e3 * (time.perf_counter() - began) / units)
    return min(times), answer


def step(xp: Any, loss: str, rate: float, theta: Any, x: Any, y: Any) -> Any:
    slope = SLOPES[loss](xp, x @ theta[:-1] + theta[-1], y)
    return theta - rate * xp.append(slope @ x, slope.sum()) / len(y)


def descend(one_step: Callable[..., Any], x: Any, y: Any) -> Any:
    theta = np.zeros(FEATURES + 1)
    for _ in range(STEPS):
        theta = one_step(theta, x, y)
    return theta


def batches(x: Any, y: Any) -> Result:
    @jax.jit
    def epoch(order: Any, x: Any, y: Any) -> Any:
        def one(theta: Any, rows: Any) -> tuple[Any, None]:
            return step(jnp, "hinge", 0.01, theta, x[rows], y[rows]), None

        return jax.lax.scan(one, jnp.zeros(FEATURES + 1), order.reshape(-1, 64))[0]

    return timed(lambda: epoch(np.random.default_rng(0).permutation(ROWS), x, y))


def stochastic(x: Floats, y: Floats) -> Floats:
    model = SGDClassifier(penalty=None, learning_rate="constant", eta0=0.001, max_iter=1, tol=None)
    with sklearn.config_context(assume_finite=True):
        model.fit(x, y)
    return np.append(model.coef_, model.intercept_)


@jax.jit
def landscape(x: Any, y: Any) -> Any:
    rest, across = 0.1 * (x[:, 2:].sum(axis=1) + 1), jnp.linspace(-3, 3, 160)[:, None]

    def line(b: Any) -> Any:
        return jax.nn.softplus(-y * (rest + across * x[:, 0] + b * x[:, 1])).mean(axis=1).sum()

    return jax.lax.map(line, jnp.linspace(-3, 3, 80))


def adam() -> Any:
    """Defined anew at each call, so that compiling is timed, as parsing is for gradus."""
    gradient = jax.grad(lambda p: (1 - p[0]) ** 2 + 100 * (p[1] - p[0] ** 2) ** 2)

    def one(t: Any, state: Any) -> Any:
        p, m, v = state
        g = gradient(p)
        m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g * g
        return p - 0.001 * (m / (1 - 0.9**t)) / (jnp.sqrt(v / (1 - 0.999**t)) + 1e-8), m, v

    start = (jnp.array([-1.2, 1.0]), jnp.zeros(2), jnp.zeros(2))
    return jax.jit(lambda state: jax.lax.fori_loop(1, 1_000_001, one, state))(start)[0]


def first_adam() -> Result:
    jnp.zeros(2).block_until_ready()
    return timed(adam, repeats=1)


def adam_in_new_processes() -> Result:
    """JAX's first call. Importing it and starting its backend are not counted."""
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        return min((pool.apply(first_adam) for _ in range(5)), key=lambda result: result[0])


def forms(table: pl.DataFrame) -> dict[str, tuple[pl.DataFrame, dict[str, Any]]]:
    """The table to read, and others as people save them, each with the options that polars needs."""
    words = [pl.format("row {}", pl.int_range(ROWS)).alias("name"), pl.lit("Bogotá, D.C.").alias("city")]
    return {
        "read": (table, {}),
        "commas": (table, {"separator": ";", "decimal_comma": True}),
        "17-digits": (table.head(ROWS // 2) / 7, {}),
        "words": (table.select(*words, "x1", "x2", "x3", "x4", "x5", "y"), {}),
    }


def last_features(path: str, options: dict[str, Any]) -> Any:
    return [cell for cell in pl.read_csv(path, **options).row(-1)[:-1] if isinstance(cell, float)]


def output(*command: str) -> Any:
    return json.loads(subprocess.run(command, cwd=ROOT, check=True, capture_output=True).stdout)


def gradus_adam() -> Any:
    settings = "--function (1-x)^2+100(y-x^2)^2 --start -1.2,1 --optimizer adam --lr 0.001 --steps 1000000"
    run = output("target/release/gradus", "run", *settings.split(), "--last", "--format", "json")
    return run["runs"][0]["rows"][-1]["theta"]


def report(work: str, own: Result, peers: dict[str, Result], tolerance: float) -> None:
    for name, (_, answer) in peers.items():
        if not np.allclose(own[1], answer, rtol=tolerance, atol=tolerance):
            raise SystemExit(f"{work}: gradus gives {own[1]}, and {name} {answer}")
    times = ", ".join(f"{name} {ms:.3g}" for name, (ms, _) in peers.items())
    ratio = min(ms for ms, _ in peers.values()) / own[0]
    print(f"{work:10} gradus {own[0]:7.3g} ms   {ratio:4.1f}x   {times}", flush=True)


def engine(*words: str) -> Any:
    return output("cargo", "bench", "--quiet", "--bench", "engine", "--", *words)


def linear() -> None:
    random = np.random.default_rng(0)
    x = random.normal(size=(ROWS, FEATURES)).round(6)
    y = np.sign(x @ random.normal(size=FEATURES) + random.normal(size=ROWS))
    with tempfile.TemporaryDirectory() as folder:
        table = pl.DataFrame({**{f"x{index + 1}": x[:, index] for index in range(FEATURES)}, "y": y})
        table.head(10_000).write_csv(f"{folder}/small")
        files = forms(table)
        for name, (content, options) in files.items():
            content.write_csv(f"{folder}/{name}", **options)
        paths = [f"{folder}/{name}" for name in ["small", *files]]
        results = engine("linear", *paths)
        own = {Path(work).name: (done["ms"], np.array(done["answer"])) for work, done in results.items()}
        for name, (_, options) in files.items():
            report(name, own[name], {"polars": timed(partial(last_features, f"{folder}/{name}", options))}, 0)
    on_jax = jnp.asarray(x), jnp.asarray(y)
    for loss in SLOPES:
        peers = {
            "JAX": timed(partial(descend, jax.jit(partial(step, jnp, loss, 0.1)), *on_jax), STEPS),
            "NumPy": timed(partial(descend, partial(step, np, loss, 0.1), x, y), STEPS),
        }
        report(loss, own[loss], peers, 1e-9)
    # Each shuffles in its own way, so these agree only as far as the noise allows.
    report("sgd", own["sgd"], {"scikit-learn": timed(lambda: stochastic(x, y))}, 0.1)
    report("batches", own["batches"], {"JAX": batches(*on_jax)}, 0.05)
    report("landscape", own["landscape"], {"JAX": timed(lambda: landscape(x[:10_000], y[:10_000]))}, 1e-9)
    whole_process = timed(gradus_adam)
    report("adam", whole_process, {"JAX": adam_in_new_processes()}, 0.01)
    report("adam-warm", whole_process, {"JAX": timed(adam)}, 0.01)


def networks() -> None:
    spiral, classes = network_peers.spiral(), network_peers.three_classes()
    with tempfile.TemporaryDirectory() as folder:
        for name, (x, y) in {"spiral": spiral, "classes": classes}.items():
            pl.DataFrame(x).with_columns(target=y).write_csv(f"{folder}/{name}")
        results = engine("networks", f"{folder}/spiral", f"{folder}/classes")
    own = {work: (done["ms"], np.array(done["answer"])) for work, done in results.items()}
    starts = {work: np.array(done["start"]) for work, done in results.items()}
    jax_spiral = timed(network_peers.small_epochs(starts["spiral"], *spiral, epochs=100), 100)
    report("spiral", own["spiral"], {"JAX": jax_spiral}, 1e-9)
    peers = {
        "JAX": timed(network_peers.adam_epoch(starts["epoch"], *classes)),
        "scikit-learn": timed(network_peers.scikit_epoch(starts["epoch"], *classes)),
    }
    # scikit-learn adds Adam's epsilon before it corrects the bias, which changes the last digits.
    report("epoch", own["epoch"], peers, 1e-3)
    jax_steps = timed(network_peers.full_batch_steps(starts["full-batch"], *classes, steps=5), 5)
    report("full-batch", own["full-batch"], {"JAX": jax_steps}, 1e-9)


def main() -> None:
    subprocess.run(["cargo", "build", "--release", "--bins", "--bench", "engine"], cwd=ROOT, check=True)
    parts = {"linear": linear, "networks": networks}
    for name in sys.argv[1:] or parts:
        parts[name]()


if __name__ == "__main__":
    main()
