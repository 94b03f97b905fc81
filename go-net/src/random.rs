//! Files of small networks with random weights, for the tests of this crate and of those that use it.

use fastrand::Rng;

use crate::Features;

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

impl Recipe {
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
