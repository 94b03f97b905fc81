//! Files of small networks with random weights, for the tests of this crate and of those that use it.

use fastrand::Rng;
use go_core::Size;

use crate::{Features, RawOutput, RunError, Session};

/// A kind of residual block.
#[derive(Clone, Debug)]
pub enum Block {
    /// Two 3x3 convolutions.
    Ordinary,
    /// The same, with a bias from global pooling between them.
    Pooling,
    /// These blocks, between two 1x1 convolutions.
    Nested(Vec<Block>),
}

/// The shape of a random network. The default is tiny, and has every kind of block.
#[derive(Clone, Debug)]
pub struct Recipe {
    /// Chooses the weights.
    pub seed: u64,
    /// The model version.
    pub version: u32,
    /// The trunk's channels.
    pub trunk: usize,
    /// The channels inside blocks and heads.
    pub inner: usize,
    /// The channels that are pooled.
    pub pooled: usize,
    /// The side of the first convolution.
    pub first_side: usize,
    /// The side of the convolutions in ordinary and pooling blocks.
    pub block_side: usize,
    /// The side of the convolutions in the heads, and around nested blocks.
    pub head_side: usize,
    /// The trunk's blocks.
    pub blocks: Vec<Block>,
    /// Such as `ACTIVATION_MISH`. Versions before 11 always use ReLU.
    pub activation: &'static str,
    /// Whether the weights are written as text.
    pub text: bool,
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            seed: 0,
            version: 15,
            trunk: 16,
            inner: 8,
            pooled: 4,
            first_side: 3,
            block_side: 3,
            head_side: 1,
            blocks: vec![Block::Pooling, Block::Nested(vec![Block::Ordinary])],
            activation: "ACTIVATION_RELU",
            text: false,
        }
    }
}

/// The unpacked file of a tiny network, which plays badly and fast.
pub fn file(seed: u64) -> Vec<u8> {
    Recipe { seed, ..Recipe::default() }.file()
}

/// Mostly zeros and ones as in real positions, but unless they are `binary`, any number may be anywhere.
pub fn positions(seed: u64, size: Size, count: usize, binary: bool) -> Vec<Features> {
    let mut rng = Rng::with_seed(seed);
    let position = |_| {
        let is_usual = rng.bool();
        let feature = |index| match rng.u8(..20) {
            _ if is_usual && index % Features::SPATIAL == 0 => 1.0,
            1 if !binary => 4.0 * rng.f32() - 2.0,
            0 | 1 => 1.0,
            _ => 0.0,
        };
        let spatial = (0..size.area() * Features::SPATIAL).map(feature).collect();
        Features { spatial, global: std::array::from_fn(|_| rng.f32() - 0.5) }
    };
    (0..count).map(position).collect()
}

/// The bits of all the outputs for each of `inputs`, which are run in batches of `batch`.
pub fn bits(
    session: &mut Session,
    size: Size,
    inputs: &[Features],
    batch: usize,
) -> Result<Vec<Vec<u32>>, RunError> {
    let mut outputs = vec![RawOutput::default(); inputs.len()];
    for (inputs, outputs) in inputs.chunks(batch).zip(outputs.chunks_mut(batch)) {
        session.run(size, inputs, outputs)?;
    }
    let numbers = |output: &RawOutput| {
        [&output.policy[..], &output.value, &output.misc, &output.ownership].concat()
    };
    Ok(outputs
        .iter()
        .map(|output| numbers(output).into_iter().map(f32::to_bits).collect())
        .collect())
}

/// Whether `session` gives the bits of the CPU's kernels for a batch of `count` random positions.
pub fn agrees(
    session: &mut Session,
    seed: u64,
    size: Size,
    count: usize,
) -> Result<bool, RunError> {
    let (inputs, mut cpu) = (positions(seed, size, count, true), Session::new(session.network()));
    Ok(bits(session, size, &inputs, count)? == bits(&mut cpu, size, &inputs, count)?)
}

impl Block {
    /// One or two, which are nested at most `depth` deep.
    fn any(rng: &mut Rng, depth: u32) -> Vec<Self> {
        let count = rng.u8(1..3);
        let one = |_| match rng.u8(..if depth > 0 { 3 } else { 2 }) {
            0 => Self::Ordinary,
            1 => Self::Pooling,
            _ => Self::Nested(Self::any(rng, depth - 1)),
        };
        (0..count).map(one).collect()
    }
}

impl Recipe {
    /// A small network of any shape that can be read.
    pub fn any(seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        Self {
            seed,
            version: rng.u32(8..=16),
            trunk: rng.usize(1..56),
            inner: rng.usize(1..36),
            pooled: rng.usize(1..20),
            first_side: [1, 3, 5, 7][rng.usize(..4)],
            block_side: [3, 3, 3, 1][rng.usize(..4)],
            head_side: [1, 1, 1, 3][rng.usize(..4)],
            blocks: Block::any(rng, 2),
            activation: ["ACTIVATION_RELU", "ACTIVATION_MISH", "ACTIVATION_IDENTITY"]
                [rng.usize(..3)],
            text: false,
        }
    }

    /// The network's file, unpacked.
    pub fn file(&self) -> Vec<u8> {
        let mut writer = Writer { recipe: self, rng: Rng::with_seed(self.seed), bytes: Vec::new() };
        writer.model();
        writer.bytes
    }
}

struct Writer<'a> {
    recipe: &'a Recipe,
    rng: Rng,
    bytes: Vec<u8>,
}

impl Writer<'_> {
    fn model(&mut self) {
        let &Recipe {
            seed, version, trunk, inner, pooled, first_side, head_side, ref blocks, ..
        } = self.recipe;
        self.line(&format!("random-{seed} {version} {} {}", Features::SPATIAL, Features::GLOBAL));
        self.line_from(13, "20 20 20 20 40 0.25 150");
        self.line_from(15, "0 0 0 0 0 0 0 0");
        self.line(&format!("trunk {} {trunk} {inner} {inner} {pooled} {pooled}", blocks.len()));
        self.line_from(15, "0 0 0 0 0 0");
        self.conv(first_side, Features::SPATIAL, trunk);
        self.dense(Features::GLOBAL, trunk);
        self.blocks(blocks, trunk);
        self.norm(trunk);

        let policies = 1 << (usize::from(version >= 12) + usize::from(version >= 16));
        self.line("policy");
        self.pooling_bias(head_side, trunk);
        self.norm(inner);
        self.conv(head_side, inner, policies);
        if version >= 15 {
            self.biased(3 * pooled, inner);
            self.activation();
        }
        self.dense(if version >= 15 { inner } else { 3 * pooled }, policies);

        self.line("value");
        self.conv(head_side, trunk, pooled);
        self.norm(pooled);
        self.biased(3 * pooled, inner);
        self.activation();
        self.biased(inner, 3);
        self.biased(inner, if version >= 9 { 6 } else { 4 });
        self.conv(head_side, pooled, 1);
    }

    fn blocks(&mut self, blocks: &[Block], width: usize) {
        let &Recipe { inner, block_side, head_side, .. } = self.recipe;
        for block in blocks {
            let (header, side) = match block {
                Block::Ordinary => ("ordinary_block block".to_owned(), block_side),
                Block::Pooling => ("gpool_block block".to_owned(), block_side),
                Block::Nested(blocks) => {
                    (format!("nested_bottleneck_block block {}", blocks.len()), head_side)
                }
            };
            self.line(&header);
            self.norm(width);
            match block {
                Block::Pooling => self.pooling_bias(side, width),
                _ => self.conv(side, width, inner),
            }
            if let Block::Nested(blocks) = block {
                self.blocks(blocks, inner);
            }
            self.norm(inner);
            self.conv(side, inner, width);
        }
    }

    fn pooling_bias(&mut self, side: usize, inputs: usize) {
        let &Recipe { inner, pooled, .. } = self.recipe;
        self.conv(side, inputs, inner);
        self.conv(side, inputs, pooled);
        self.norm(pooled);
        self.dense(3 * pooled, inner);
    }

    fn conv(&mut self, side: usize, inputs: usize, outputs: usize) {
        self.line(&format!("conv {side} {side} {inputs} {outputs} 1 1"));
        self.weights(side * side * inputs, outputs);
    }

    fn dense(&mut self, inputs: usize, outputs: usize) {
        self.line(&format!("dense {inputs} {outputs}"));
        self.weights(inputs, outputs);
    }

    /// Scaled so that a layer's outputs are about as large as its inputs.
    fn weights(&mut self, terms: usize, outputs: usize) {
        self.array(terms * outputs, 0.0, (3.0 / terms as f32).sqrt());
    }

    fn biased(&mut self, inputs: usize, outputs: usize) {
        self.dense(inputs, outputs);
        self.line(&format!("bias {outputs}"));
        self.array(outputs, 0.0, 0.3);
    }

    fn norm(&mut self, channels: usize) {
        let (has_scale, has_bias) = (self.rng.bool(), self.rng.bool());
        self.line(&format!("norm {channels} 0.001 {} {}", u8::from(has_scale), u8::from(has_bias)));
        for (is_present, centre) in [(true, 0.0), (true, 1.0), (has_scale, 1.0), (has_bias, 0.0)] {
            if is_present {
                self.array(channels, centre, 0.3);
            }
        }
        self.activation();
    }

    fn activation(&mut self) {
        self.line("activation");
        self.line_from(11, self.recipe.activation);
    }

    fn array(&mut self, length: usize, centre: f32, spread: f32) {
        if !self.recipe.text {
            self.bytes.extend(b"@BIN@");
        }
        for _ in 0..length {
            let weight = centre + spread * (2.0 * self.rng.f32() - 1.0);
            if self.recipe.text {
                self.bytes.extend(format!("{weight} ").bytes());
            } else {
                self.bytes.extend(weight.to_le_bytes());
            }
        }
        self.bytes.push(b'\n');
    }

    fn line(&mut self, words: &str) {
        self.bytes.extend(words.replace(' ', "\n").bytes().chain([b'\n']));
    }

    fn line_from(&mut self, version: u32, words: &str) {
        if self.recipe.version >= version {
            self.line(words);
        }
    }
}
