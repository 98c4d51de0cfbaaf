//! A formula compiled to a straight list of instructions, run on one point or on many lanes at once.

use super::graph::{Graph, Id, Node};
use super::op::Op;
use crate::real::{Real, Traced};

/// The commonest operations have codes of their own, so that one jump finds them.
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
enum Code {
    Add,
    Sub,
    Mul,
    /// c + a·b and c − a·b, rounded as two operations, with no trip through memory between them.
    AddProduct,
    SubProduct,
    /// c + k·(a·b) and c − k·(a·b), the usual term of a derivative.
    AddScaled,
    SubScaled,
    Other(Op),
}

#[derive(Debug)]
struct Instruction {
    code: Code,
    /// a, b, c and k.
    arguments: [u32; 4],
}

/// Registers hold the inputs, then the constants, then one result for each instruction.
#[derive(Debug)]
pub struct Tape {
    inputs: usize,
    constants: Vec<Traced>,
    instructions: Vec<Instruction>,
    outputs: Vec<u32>,
}

#[derive(Clone, Debug)]
pub struct Registers<R, const LANES: usize>(Vec<[R; LANES]>);

impl<R, const LANES: usize> Default for Registers<R, LANES> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<R: Real, const LANES: usize> Registers<R, LANES> {
    pub fn input(&mut self, index: usize) -> &mut [R; LANES] {
        &mut self.0[index]
    }

    /// Sets the first inputs, alike in every lane.
    #[inline(always)]
    pub fn set_all(&mut self, values: &[R]) {
        self.0[..values.len()]
            .iter_mut()
            .zip(values)
            .for_each(|(register, value)| *register = [*value; LANES]);
    }
}

impl Tape {
    pub(super) fn new(graph: &Graph, roots: &[Id], inputs: usize) -> Self {
        let (mut tape, size) = (
            Self { inputs, constants: vec![], instructions: vec![], outputs: vec![] },
            graph.nodes().count(),
        );
        let (mut needed, mut codes, mut register) = (vec![false; size], vec![None; size], vec![0; size]);
        roots.iter().for_each(|root| needed[*root] = true);
        for id in (0..size).rev() {
            codes[id] = needed[id].then(|| coded(graph, id)).flatten();
            codes[id]
                .iter()
                .flat_map(|(_, arguments)| arguments)
                .for_each(|argument| needed[*argument] = true);
        }
        let needed = || graph.nodes().filter(|(id, _)| needed[*id]);
        for (id, constant) in needed().filter_map(|(id, node)| Some((id, node.constant()?))) {
            register[id] = tape.size() as u32;
            tape.constants.push(constant);
        }
        for (id, node) in needed() {
            if let Node::Input(index) = node {
                register[id] = *index as u32;
            } else if let Some((code, arguments)) = codes[id] {
                register[id] = tape.size() as u32;
                tape.instructions.push(Instruction { code, arguments: arguments.map(|id| register[id]) });
            }
        }
        tape.outputs = roots.iter().map(|root| register[*root]).collect();
        tape
    }

    /// The number of registers, which is also a measure of one run's cost.
    pub fn size(&self) -> usize {
        self.inputs + self.constants.len() + self.instructions.len()
    }

    pub fn output_count(&self) -> usize {
        self.outputs.len()
    }

    pub fn registers<R: Real, const LANES: usize>(&self) -> Registers<R, LANES> {
        let mut registers = vec![[R::of(0.0); LANES]; self.size()];
        for (register, constant) in registers[self.inputs..].iter_mut().zip(&self.constants) {
            *register = [R::from_traced(*constant); LANES];
        }
        Registers(registers)
    }

    #[inline(always)]
    pub fn run<R: Real, const LANES: usize>(&self, Registers(registers): &mut Registers<R, LANES>) {
        let first = self.inputs + self.constants.len();
        for (instruction, at) in self.instructions.iter().zip(first..registers.len()) {
            let (earlier, [result, ..]) = registers.split_at_mut(at) else { return };
            let argument = |place: usize| &earlier[instruction.arguments[place] as usize];
            let (a, b) = (argument(0), argument(1));
            match instruction.code {
                Code::Add => each_lane([a, b], result, |[a, b]| a + b),
                Code::Sub => each_lane([a, b], result, |[a, b]| a - b),
                Code::Mul => each_lane([a, b], result, |[a, b]| a * b),
                Code::AddProduct => each_lane([a, b, argument(2)], result, |[a, b, c]| c + a * b),
                Code::SubProduct => each_lane([a, b, argument(2)], result, |[a, b, c]| c - a * b),
                Code::AddScaled => {
                    each_lane([a, b, argument(2), argument(3)], result, |[a, b, c, k]| c + k * (a * b))
                }
                Code::SubScaled => {
                    each_lane([a, b, argument(2), argument(3)], result, |[a, b, c, k]| c - k * (a * b))
                }
                Code::Other(op) => apply(op, [a, b, argument(2)], result),
            }
        }
    }

    #[inline(always)]
    pub fn outputs<'a, R, const LANES: usize>(
        &'a self,
        Registers(registers): &'a Registers<R, LANES>,
    ) -> impl Iterator<Item = &'a [R; LANES]> {
        self.outputs.iter().map(|register| &registers[*register as usize])
    }

    #[inline(always)]
    pub fn first_output<'a, R, const LANES: usize>(
        &self,
        registers: &'a Registers<R, LANES>,
    ) -> &'a [R; LANES] {
        &registers.0[self.outputs[0] as usize]
    }

    /// The first output at `inputs`.
    #[inline(always)]
    pub fn value_at<R: Real>(&self, inputs: &[R], registers: &mut Registers<R, 1>) -> R {
        registers.set_all(inputs);
        self.run(registers);
        self.first_output(registers)[0]
    }

    /// The first output at `inputs`; the others go to `rest`.
    #[inline(always)]
    pub fn all_at<R: Real>(&self, inputs: &[R], registers: &mut Registers<R, 1>, rest: &mut [R]) -> R {
        let first = self.value_at(inputs, registers);
        let (registers, outputs) = (registers.0.as_slice(), &self.outputs[1..=rest.len()]);
        for (slot, register) in rest.iter_mut().zip(outputs) {
            *slot = registers[*register as usize][0];
        }
        first
    }

    /// Whether a result at `inputs` is infinite for being too large, as opposed to a pole.
    pub fn overflows(&self, inputs: &[f64]) -> bool {
        let mut registers = self.registers();
        self.value_at(inputs, &mut registers);
        let results = &registers.0[self.inputs + self.constants.len()..];
        self.instructions.iter().zip(results).any(|(instruction, [result])| {
            let arguments = instruction.arguments.map(|register| registers.0[register as usize][0]);
            let could_be_pole = matches!(instruction.code, Code::Other(_)) && arguments.contains(&0.0);
            result.is_infinite() && arguments.iter().all(|x| x.is_finite()) && !could_be_pole
        })
    }

    pub fn once<R: Real>(&self, inputs: &[R]) -> R {
        self.value_at(inputs, &mut self.registers())
    }
}

/// The instruction for node `id`, if it needs one, and the nodes that it reads.
fn coded(graph: &Graph, id: Id) -> Option<(Code, [Id; 4])> {
    let factors = |id: Id| match graph.node(id) {
        Node::Apply(Op::Mul, [a, b, _]) => Some([a, b]),
        Node::Apply(Op::Pow, [a, b, _]) if graph.whole_number(b) == Some(2) => Some([a, a]),
        _ => None,
    };
    let with_product = |c: Id, term: Id, [plain, scaled]: [Code; 2]| {
        let [first, second] = factors(term)?;
        Some(factors(second).map_or((plain, [first, second, c, c]), |[a, b]| (scaled, [a, b, c, first])))
    };
    let Node::Apply(op, [a, b, c]) = graph.node(id) else { return None };
    let (adding, subtracting) = ([Code::AddProduct, Code::AddScaled], [Code::SubProduct, Code::SubScaled]);
    Some(match (op, factors(id)) {
        (_, Some([a, b])) => (Code::Mul, [a, b, a, a]),
        (Op::Add, _) => {
            with_product(a, b, adding).or(with_product(b, a, adding)).unwrap_or((Code::Add, [a, b, a, a]))
        }
        (Op::Sub, _) => with_product(a, b, subtracting).unwrap_or((Code::Sub, [a, b, a, a])),
        (Op::Pow, _) if graph.node(a) == Node::E => (Code::Other(Op::Exp), [b; 4]),
        _ => (Code::Other(op), [a, b, c, a]),
    })
}

#[inline(always)]
fn each_lane<R: Real, const LANES: usize, const COUNT: usize>(
    arguments: [&[R; LANES]; COUNT],
    result: &mut [R; LANES],
    operation: impl Fn([R; COUNT]) -> R,
) {
    for (lane, result) in result.iter_mut().enumerate() {
        *result = operation(std::array::from_fn(|place| arguments[place][lane]));
    }
}

/// Kept out of line, so that the common instructions stay in a small loop.
#[inline(never)]
fn apply<R: Real, const LANES: usize>(op: Op, arguments: [&[R; LANES]; 3], result: &mut [R; LANES]) {
    // Naming an operation outside the loop over lanes lets that loop vectorise.
    macro_rules! vectorised_if_one_of {
        ($($name:ident)*) => {
            match op {
                $(Op::$name if LANES > 1 => crate::vectorised!(
                    each_lane(arguments, result, #[inline(always)] |[a, b, c]| Op::$name.apply(a, b, c))
                ),)*
                _ => each_lane(arguments, result, |[a, b, c]| op.apply(a, b, c)),
            }
        };
    }
    vectorised_if_one_of!(Div Neg Exp Tanh Sigmoid Softplus Relu Sqrt Abs Sign Max Min If Less LessEq Greater GreaterEq);
}
