//! A network's layers and weights, as its file describes them. Nothing here knows of the kernels.

pub(crate) use go_net_math::math::{Activation, SizeFactors};

/// What a network's raw outputs are multiplied by, to give points and probabilities.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Multipliers {
    /// For the scores a few moves ahead, which only training uses.
    pub td_score: f32,
    /// For the score's mean.
    pub score_mean: f32,
    /// For the score's standard deviation.
    pub score_stdev: f32,
    /// For the lead.
    pub lead: f32,
    /// For the time until the result is clear.
    pub variance_time: f32,
    /// For the expected squared error of the value.
    pub shortterm_value_error: f32,
    /// For the expected squared error of the score.
    pub shortterm_score_error: f32,
}

/// Those of model versions before 13, whose files state none.
impl Default for Multipliers {
    fn default() -> Self {
        Self {
            td_score: 20.0,
            score_mean: 20.0,
            score_stdev: 20.0,
            lead: 20.0,
            variance_time: 40.0,
            shortterm_value_error: 0.25,
            shortterm_score_error: 30.0,
        }
    }
}

/// A whole network. The reader has checked that each layer's channels fit the next one's.
pub struct Model {
    pub name: String,
    pub version: u32,
    pub multipliers: Multipliers,
    /// How many numbers the file's arrays hold.
    pub parameters: usize,
    pub spatial_input: Conv,
    pub global_input: Conv,
    pub blocks: Vec<Block>,
    pub trunk_norm: Norm,
    pub policy: PolicyHead,
    pub value: ValueHead,
}

impl Model {
    /// The convolutions over the board, but for the first.
    pub(crate) fn board_convs(&self) -> Vec<&Conv> {
        let (policy, value) = (&self.policy, &self.value);
        let mut convs = vec![
            &policy.first.regular,
            &policy.first.pooled,
            &policy.points,
            &value.first,
            &value.ownership,
        ];
        let mut blocks = Vec::from_iter(&self.blocks);
        while let Some(block) = blocks.pop() {
            convs.push(&block.last);
            match &block.middle {
                Middle::Ordinary(first) => convs.push(first),
                Middle::Pooling(layers) => convs.extend([&layers.regular, &layers.pooled]),
                Middle::Nested(first, inner) => {
                    convs.push(first);
                    blocks.extend(inner);
                }
            }
        }
        convs
    }
}

/// A square convolution that pads the board with zeros. With a side of 1 it is also a dense layer.
pub struct Conv {
    pub side: usize,
    pub inputs: usize,
    pub outputs: usize,
    /// Indexed `[y][x][input][output]`.
    pub weights: Vec<f32>,
}

/// `activation(x * scale + bias)` for each channel: a batch norm or a plain bias, with what follows it.
pub struct Norm {
    pub scale: Vec<f32>,
    pub bias: Vec<f32>,
    pub activation: Activation,
}

/// A residual block, which adds `last(last_norm(middle(norm(x))))` to `x`.
pub struct Block {
    pub norm: Norm,
    pub middle: Middle,
    pub last_norm: Norm,
    pub last: Conv,
}

pub enum Middle {
    Ordinary(Conv),
    Pooling(PoolingBias),
    /// A bottleneck: a convolution to fewer channels, and blocks of that width.
    Nested(Conv, Vec<Block>),
}

/// `regular(x) + to_bias(pool(norm(pooled(x))))`, which lets the whole board bias each point.
pub struct PoolingBias {
    pub regular: Conv,
    pub pooled: Conv,
    pub norm: Norm,
    pub to_bias: Conv,
}

pub struct PolicyHead {
    pub first: PoolingBias,
    pub norm: Norm,
    /// Channel 0 is the ordinary policy. Later versions add others, which we do not use.
    pub points: Conv,
    /// From version 15, a hidden layer stands between the pooled channels and `pass`.
    pub pass_hidden: Option<(Conv, Norm)>,
    pub pass: Conv,
}

pub struct ValueHead {
    pub first: Conv,
    pub norm: Norm,
    pub hidden: (Conv, Norm),
    pub value: (Conv, Norm),
    pub misc: (Conv, Norm),
    pub ownership: Conv,
}
