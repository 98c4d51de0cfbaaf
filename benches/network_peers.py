"""The peers' side of the networks that peers.py times. Each function prepares its work and returns it."""

import warnings
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import sklearn
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

Floats = NDArray[np.float64]
Work = Callable[[], Floats]
SMALL, WIDE = (2, 8, 8, 1), (20, 32, 32, 3)


def spiral() -> tuple[Floats, Any]:
    y = np.resize([1, -1], 250)
    radius = np.random.default_rng(0).uniform(0.1, 3, 250)
    return np.column_stack([y * radius * np.cos(3 * radius), y * radius * np.sin(3 * radius)]), y


def three_classes() -> tuple[Floats, Any]:
    random = np.random.default_rng(0)
    x = random.normal(size=(100_000, 20)).round(6)
    return x, (np.sin(x @ random.normal(size=(20, 3)) / 3) + random.normal(size=(len(x), 3)) / 4).argmax(axis=1)


def layers_of(theta: Floats, widths: tuple[int, ...]) -> list[tuple[Floats, Floats]]:
    """Each layer's weights, as inputs by units, and its biases."""
    layers = []
    for inputs, units in pairwise(widths):
        weights, biases, theta = np.split(theta, [inputs * units, (inputs + 1) * units])
        layers.append((weights.reshape(units, inputs).T.copy(), biases.copy()))
    return layers


def theta_of(layers: Any) -> Floats:
    return np.concatenate([np.append(np.asarray(weights).T, biases) for weights, biases in layers])


def outputs(layers: Any, x: Any) -> Any:
    for weights, biases in layers[:-1]:
        x = jnp.tanh(x @ weights + biases)
    weights, biases = layers[-1]
    return x @ weights + biases


def logistic_loss(layers: Any, x: Any, y: Any) -> Any:
    return jax.nn.softplus(-y * outputs(layers, x)[:, 0]).mean()


def softmax_loss(layers: Any, x: Any, one_hot: Any) -> Any:
    return -(jax.nn.log_softmax(outputs(layers, x)) * one_hot).sum(axis=1).mean()


def descended(layers: Any, gradient: Any, rate: float) -> Any:
    return jax.tree.map(lambda theta, slope: theta - rate * slope, layers, gradient)


def small_epochs(start: Floats, x: Floats, y: Any, epochs: int) -> Work:
    def step(layers: Any, batch: Any) -> tuple[Any, None]:
        return descended(layers, jax.grad(logistic_loss)(layers, *batch), 0.03), None

    @jax.jit
    def run(layers: Any, batches: Any) -> Any:
        return jax.lax.fori_loop(0, epochs, lambda _, layers: jax.lax.scan(step, layers, batches)[0], layers)

    inputs = jax.device_put((layers_of(start, SMALL), (x.reshape(-1, 10, 2), 1.0 * y.reshape(-1, 10))))
    return lambda: theta_of(run(*inputs))


def adam_epoch(start: Floats, x: Floats, y: Any) -> Work:
    def step(state: Any, batch: Any) -> tuple[Any, None]:
        layers, m, v, t = state
        gradient = jax.grad(softmax_loss)(layers, *batch)
        m = jax.tree.map(lambda m, g: 0.9 * m + 0.1 * g, m, gradient)
        v = jax.tree.map(lambda v, g: 0.999 * v + 0.001 * g * g, v, gradient)
        direction = jax.tree.map(lambda m, v: m / (1 - 0.9**t) / (jnp.sqrt(v / (1 - 0.999**t)) + 1e-8), m, v)
        return (descended(layers, direction, 0.001), m, v, t + 1), None

    @jax.jit
    def run(layers: Any, batches: Any) -> Any:
        zeros = jax.tree.map(jnp.zeros_like, layers)
        return jax.lax.scan(step, (layers, zeros, zeros, 1.0), batches)[0][0]

    inputs = jax.device_put((layers_of(start, WIDE), (x.reshape(-1, 50, 20), np.eye(3)[y].reshape(-1, 50, 3))))
    return lambda: theta_of(run(*inputs))


def scikit_epoch(start: Floats, x: Floats, y: Any) -> Work:
    class Started(MLPClassifier):  # type: ignore[misc]
        def _init_coef(self, inputs: int, units: int, _: Any) -> tuple[Floats, Floats]:
            return next(layer for layer in layers_of(start, WIDE) if layer[0].shape == (inputs, units))

    def run() -> Floats:
        model = Started(WIDE[1:-1], "tanh", alpha=0, batch_size=50, max_iter=1, shuffle=False)
        with sklearn.config_context(assume_finite=True), warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            model.fit(x, y)
        return theta_of(zip(model.coefs_, model.intercepts_, strict=True))

    return run


def full_batch_steps(start: Floats, x: Floats, y: Any, steps: int) -> Work:
    @jax.jit
    def step(layers: Any, x: Any, one_hot: Any) -> Any:
        return descended(layers, jax.grad(softmax_loss)(layers, x, one_hot), 0.1)

    first, data = jax.device_put((layers_of(start, WIDE), (x, np.eye(3)[y])))

    def run() -> Floats:
        layers = first
        for _ in range(steps):
            layers = step(layers, *data)
        return theta_of(layers)

    return run
