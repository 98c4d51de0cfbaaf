//! A formula compiled to a straight list of instructions, run on one point or on many lanes at once.

use super::graph::{Graph, Node, NodeId};
use super::instruction::{Instruction, Opcode};
use super::op::Op;
use crate::real::{Real, Traced};

/// A compiled formula. Its registers hold the inputs, then the constants, then one result for each
/// instruction.
#[derive(Debug)]
pub struct Tape {
    input_count: usize,
    constants: Vec<Traced>,
    instructions: Vec<Instruction<u32>>,
    output_registers: Vec<u32>,
}

/// The memory that a tape runs in. Each lane is a separate evaluation.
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
        for (register, value) in self.0[..values.len()].iter_mut().zip(values) {
            *register = [*value; LANES];
        }
    }
}

impl<R, const LANES: usize> Registers<R, LANES> {
    #[inline(always)]
    fn get(&self, register: u32) -> &[R; LANES] {
        &self.0[register as usize]
    }
}

impl Tape {
    /// Compiles `roots`, which become the outputs.
    pub(super) fn new(graph: &Graph, roots: &[NodeId], input_count: usize) -> Self {
        let mut tape = Self {
            input_count,
            constants: Vec::new(),
            instructions: Vec::new(),
            output_registers: Vec::new(),
        };
        let needs_register = nodes_with_registers(graph, roots);
        let nodes = || graph.nodes().filter(|(id, _)| needs_register[*id]);
        let mut register_of = vec![0; graph.len()];
        for (id, node) in nodes() {
            if let Some(constant) = node.constant() {
                register_of[id] = tape.size() as u32;
                tape.constants.push(constant);
            }
        }
        for (id, node) in nodes() {
            if let Node::Input(index) = node {
                register_of[id] = *index as u32;
            } else if let Some(instruction) = Instruction::for_node(graph, id) {
                register_of[id] = tape.size() as u32;
                tape.instructions.push(instruction.map_operands(|operand| register_of[operand]));
            }
        }
        tape.output_registers = roots.iter().map(|root| register_of[*root]).collect();
        tape
    }

    /// The number of registers, which is also a measure of one run's cost.
    pub fn size(&self) -> usize {
        self.first_result_register() + self.instructions.len()
    }

    #[inline(always)]
    fn first_result_register(&self) -> usize {
        self.input_count + self.constants.len()
    }

    pub fn output_count(&self) -> usize {
        self.output_registers.len()
    }

    /// New registers for this tape, with its constants in place.
    pub fn registers<R: Real, const LANES: usize>(&self) -> Registers<R, LANES> {
        let mut registers = vec![[R::of(0.0); LANES]; self.size()];
        for (register, constant) in registers[self.input_count..].iter_mut().zip(&self.constants) {
            *register = [R::from_traced(*constant); LANES];
        }
        Registers(registers)
    }

    #[inline(always)]
    pub fn run<R: Real, const LANES: usize>(&self, Registers(registers): &mut Registers<R, LANES>) {
        let result_registers = self.first_result_register()..registers.len();
        for (instruction, result_register) in self.instructions.iter().zip(result_registers) {
            let (earlier, [result, ..]) = registers.split_at_mut(result_register) else { return };
            let read = |register: u32| &earlier[register as usize];
            let a = read(instruction.a);
            let b = read(instruction.b);
            // Fetched only by the instructions that use them.
            let c = || read(instruction.c);
            let k = || read(instruction.k);
            match instruction.opcode {
                Opcode::Add => each_lane([a, b], result, |[a, b]| a + b),
                Opcode::Sub => each_lane([a, b], result, |[a, b]| a - b),
                Opcode::Mul => each_lane([a, b], result, |[a, b]| a * b),
                Opcode::AddProduct => each_lane([a, b, c()], result, |[a, b, c]| c + a * b),
                Opcode::SubProduct => each_lane([a, b, c()], result, |[a, b, c]| c - a * b),
                Opcode::AddScaled => each_lane([a, b, c(), k()], result, |[a, b, c, k]| c + k * (a * b)),
                Opcode::SubScaled => each_lane([a, b, c(), k()], result, |[a, b, c, k]| c - k * (a * b)),
                Opcode::Other(op) => apply_to_lanes(op, [a, b, c()], result),
            }
        }
    }

    #[inline(always)]
    pub fn outputs<'a, R, const LANES: usize>(
        &'a self,
        registers: &'a Registers<R, LANES>,
    ) -> impl Iterator<Item = &'a [R; LANES]> {
        self.output_registers.iter().map(|register| registers.get(*register))
    }

    #[inline(always)]
    pub fn first_output<'a, R, const LANES: usize>(
        &self,
        registers: &'a Registers<R, LANES>,
    ) -> &'a [R; LANES] {
        registers.get(self.output_registers[0])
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
        let values = registers.0.as_slice();
        let rest_registers = &self.output_registers[1..=rest.len()];
        for (slot, register) in rest.iter_mut().zip(rest_registers) {
            *slot = values[*register as usize][0];
        }
        first
    }

    /// The first output at `inputs`, in registers of its own.
    pub fn once<R: Real>(&self, inputs: &[R]) -> R {
        self.value_at(inputs, &mut self.registers())
    }

    /// Whether a result at `inputs` is infinite for being too large, as opposed to a pole.
    pub fn overflows(&self, inputs: &[f64]) -> bool {
        let mut registers = self.registers();
        self.value_at(inputs, &mut registers);
        let results = &registers.0[self.first_result_register()..];
        self.instructions.iter().zip(results).any(|(instruction, [result])| {
            let operands = instruction.operands().map(|register| registers.get(register)[0]);
            let could_be_pole = matches!(instruction.opcode, Opcode::Other(_)) && operands.contains(&0.0);
            result.is_infinite() && operands.iter().all(|x| x.is_finite()) && !could_be_pole
        })
    }
}

/// For each node, whether it is a root or an instruction reads it. A product inside a compound
/// instruction is neither.
fn nodes_with_registers(graph: &Graph, roots: &[NodeId]) -> Vec<bool> {
    let mut needs_register = vec![false; graph.len()];
    for &root in roots {
        needs_register[root] = true;
    }
    for id in (0..graph.len()).rev() {
        if needs_register[id]
            && let Some(instruction) = Instruction::for_node(graph, id)
        {
            for operand in instruction.operands() {
                needs_register[operand] = true;
            }
        }
    }
    needs_register
}

#[inline(always)]
fn each_lane<R: Real, const LANES: usize, const COUNT: usize>(
    arguments: [&[R; LANES]; COUNT],
    result: &mut [R; LANES],
    operation: impl Fn([R; COUNT]) -> R,
) {
    for (lane, result) in result.iter_mut().enumerate() {
        *result = operation(std::array::from_fn(|position| arguments[position][lane]));
    }
}

/// Kept out of line, so that the common instructions stay in a small loop.
#[inline(never)]
fn apply_to_lanes<R: Real, const LANES: usize>(op: Op, arguments: [&[R; LANES]; 3], result: &mut [R; LANES]) {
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
    vectorised_if_one_of!(
        Div Neg Exp Tanh Sigmoid Softplus Relu Sqrt Abs Sign Max Min If Less LessEq Greater GreaterEq
    );
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formula::Formula;

    fn compiled(text: &str) -> Tape {
        Formula::parse(text, &[]).unwrap().compile()
    }

    #[test]
    fn compound_instructions_compute_what_was_written() {
        let value = |text| compiled(text).once(&[100.0, 2.0, 5.0]);
        assert_eq!(value("z + x*y"), 110.0);
        assert_eq!(value("z - x*y"), 90.0);
        assert_eq!(value("z + 3(x*y)"), 130.0);
        assert_eq!(value("z - 3(x*y)"), 70.0);
    }

    #[test]
    fn a_product_inside_a_sum_takes_no_register() {
        // Three inputs and one result.
        assert_eq!(compiled("z + x*y").size(), 4);
    }

    #[test]
    fn each_lane_is_a_separate_evaluation() {
        let tape = compiled("1/x + 1");
        let mut registers = tape.registers::<f64, 4>();
        *registers.input(0) = [1.0, 2.0, 4.0, -1.0];
        tape.run(&mut registers);
        assert_eq!(tape.first_output(&registers), &[2.0, 1.5, 1.25, 0.0]);
    }

    #[test]
    fn a_pole_is_not_an_overflow() {
        assert!(compiled("exp(x)").overflows(&[1000.0]));
        assert!(!compiled("1/x").overflows(&[0.0]));
    }
}
