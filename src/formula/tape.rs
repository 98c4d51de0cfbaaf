//! A formula compiled to a straight list of instructions, run on one point or on many lanes at once.

use super::graph::{Graph, Id, Node};
use super::op::Op;
use crate::real::{Real, Traced};

#[derive(Debug)]
struct Instruction {
    op: Op,
    arguments: [u32; 3],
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

impl<R: Real, const LANES: usize> Registers<R, LANES> {
    pub fn input(&mut self, index: usize) -> &mut [R; LANES] {
        &mut self.0[index]
    }

    /// Sets the first inputs, alike in every lane.
    #[inline(always)]
    pub fn set_all(&mut self, values: &[R]) {
        self.0.iter_mut().zip(values).for_each(|(register, value)| *register = [*value; LANES]);
    }
}

impl Tape {
    pub(super) fn new(graph: &Graph, roots: &[Id], inputs: usize) -> Self {
        let reached = graph.reached(roots);
        let needed = || graph.nodes().filter(|(id, _)| reached[*id]);
        let mut tape = Self { inputs, constants: Vec::new(), instructions: Vec::new(), outputs: Vec::new() };
        let mut register = vec![0; reached.len()];
        for (id, constant) in needed().filter_map(|(id, node)| Some((id, node.constant()?))) {
            register[id] = tape.size() as u32;
            tape.constants.push(constant);
        }
        for (id, node) in needed() {
            match *node {
                Node::Input(index) => register[id] = index as u32,
                Node::Apply(op, [a, b, c]) => {
                    let (op, arguments) = match op {
                        Op::Pow if graph.whole_number(b) == Some(2) => (Op::Mul, [a; 3]),
                        Op::Pow if graph.node(a) == Node::E => (Op::Exp, [b; 3]),
                        _ => (op, [a, b, c]),
                    };
                    register[id] = tape.size() as u32;
                    tape.instructions.push(Instruction { op, arguments: arguments.map(|id| register[id]) });
                }
                _ => {}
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
        for (instruction, at) in self.instructions.iter().zip(first..) {
            let (earlier, later) = registers.split_at_mut(at);
            let [a, b, c] = instruction.arguments;
            let (a, b) = (&earlier[a as usize], &earlier[b as usize]);
            // Naming an operation outside the loop over lanes lets that loop vectorise.
            macro_rules! across_lanes {
                ($($op:ident)*) => {
                    match instruction.op {
                        $(Op::$op => each_lane(Op::$op, [a, b, a], &mut later[0]),)*
                        other => each_lane_slowly(other, [a, b, &earlier[c as usize]], &mut later[0]),
                    }
                };
            }
            across_lanes!(Add Sub Mul Div Neg Relu Sigmoid);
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
        for (slot, register) in rest.iter_mut().zip(&self.outputs[1..]) {
            *slot = registers.0[*register as usize][0];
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
            result.is_infinite() && arguments.iter().all(|x| x.is_finite() && *x != 0.0)
        })
    }

    pub fn once<R: Real>(&self, inputs: &[R]) -> R {
        self.value_at(inputs, &mut self.registers())
    }
}

#[inline(always)]
fn each_lane<R: Real, const LANES: usize>(op: Op, [a, b, c]: [&[R; LANES]; 3], result: &mut [R; LANES]) {
    for lane in 0..LANES {
        result[lane] = op.apply(a[lane], b[lane], c[lane]);
    }
}

/// Kept out of line, so that the common instructions stay in a small loop.
#[inline(never)]
fn each_lane_slowly<R: Real, const LANES: usize>(
    op: Op,
    arguments: [&[R; LANES]; 3],
    result: &mut [R; LANES],
) {
    each_lane(op, arguments, result);
}
