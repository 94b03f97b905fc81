//! The order of the layers in KataGo's files, with a check that each fits the one before.

use std::ops::RangeInclusive;

use super::{ReadError, words::Words};
use crate::{
    Features, Multipliers,
    model::{Activation, Block, Conv, Middle, Model, Norm, PolicyHead, PoolingBias, ValueHead},
};

const VERSIONS: RangeInclusive<u32> = 8..=16;
/// These bound a session's scratch memory, and the reader's stack.
const MOST_CHANNELS: usize = 2048;
const DEEPEST_NESTING: usize = 4;
/// The sides that the first convolution may have, and those of the others.
const FIRST_SIDES: &[usize] = &[1, 3, 5, 7];
const SIDES: &[usize] = &[1, 3];
/// The kernels pad channels to a multiple of this, so that is what a layer costs in memory.
const CHANNEL_STEP: u64 = 16;

type Result<T> = std::result::Result<T, ReadError>;

pub(super) fn model(mut words: Words) -> Result<Model> {
    let name = words.name()?.to_owned();
    let version = words.number("a model version")?;
    if !VERSIONS.contains(&version) {
        return unsupported(format!(
            "model version {version} (not {} to {})",
            VERSIONS.start(),
            VERSIONS.end()
        ));
    }
    Layers { words, version }.model(name)
}

fn unsupported<T>(what: impl Into<String>) -> Result<T> {
    Err(ReadError::Unsupported(what.into()))
}

struct Layers<'a> {
    words: Words<'a>,
    version: u32,
}

impl Layers<'_> {
    fn model(&mut self, name: String) -> Result<Model> {
        self.channels(Some(Features::SPATIAL))?;
        self.channels(Some(Features::GLOBAL))?;
        let multipliers =
            if self.version >= 13 { self.multipliers()? } else { Multipliers::default() };
        self.options(
            8,
            &[
                "the metadata encoder of human-style networks",
                "pass-alive inputs that assume suicide",
            ],
        )?;

        self.words.name()?;
        let count = self.words.number("a count of blocks")?;
        let width = self.channels(None)?;
        // Four more widths follow, but each layer states its own.
        for _ in 0..4 {
            self.words.number::<i32>("a count of channels")?;
        }
        self.options(6, &["RMS normalisation"])?;
        let spatial_input = self.conv(Features::SPATIAL, FIRST_SIDES, Some(width))?;
        let global_input = self.dense(Features::GLOBAL, Some(width))?;
        let blocks = self.blocks(count, width, 0)?;
        let trunk_norm = self.norm(width)?;
        let (policy, value) = (self.policy_head(width)?, self.value_head(width)?);
        self.words.end()?;
        let (version, parameters) = (self.version, self.words.parameters);
        Ok(Model {
            name,
            version,
            multipliers,
            parameters,
            spatial_input,
            global_input,
            blocks,
            trunk_norm,
            policy,
            value,
        })
    }

    fn multipliers(&mut self) -> Result<Multipliers> {
        let mut next = || match self.words.number::<f32>("a multiplier")? {
            number if number > 0.0 && number.is_finite() => Ok(number),
            number => Err(self
                .words
                .malformed(format_args!("the multiplier {number} is not positive and finite"))),
        };
        Ok(Multipliers {
            td_score: next()?,
            score_mean: next()?,
            score_stdev: next()?,
            lead: next()?,
            variance_time: next()?,
            shortterm_value_error: next()?,
            shortterm_score_error: next()?,
        })
    }

    /// From version 15, headers have `count` options, which we need to be zero. The first have `names`.
    fn options(&mut self, count: usize, names: &[&str]) -> Result<()> {
        for index in 0..if self.version >= 15 { count } else { 0 } {
            if self.words.number::<i32>("an option")? != 0 {
                return unsupported(*names.get(index).unwrap_or(&"an option from a later KataGo"));
            }
        }
        Ok(())
    }

    fn blocks(&mut self, count: usize, width: usize, depth: usize) -> Result<Vec<Block>> {
        if depth > DEEPEST_NESTING {
            return unsupported(format!("blocks nested over {DEEPEST_NESTING} deep"));
        }
        (0..count).map(|_| self.block(width, depth)).collect()
    }

    fn block(&mut self, width: usize, depth: usize) -> Result<Block> {
        let kind = self.words.word()?;
        self.words.name()?;
        let (norm, middle) = match kind.as_str() {
            "ordinary_block" => {
                (self.norm(width)?, Middle::Ordinary(self.conv(width, SIDES, None)?))
            }
            "gpool_block" => (self.norm(width)?, Middle::Pooling(self.pooling_bias(width)?)),
            "nested_bottleneck_block" => {
                let count = self.words.number("a count of blocks")?;
                let (norm, first) = (self.norm(width)?, self.conv(width, SIDES, None)?);
                let blocks = self.blocks(count, first.outputs, depth + 1)?;
                (norm, Middle::Nested(first, blocks))
            }
            _ if kind.ends_with("_block") => return unsupported(format!("the block {kind:?}")),
            _ => return Err(self.words.malformed(format_args!("{kind:?} is not a kind of block"))),
        };
        let (Middle::Ordinary(first)
        | Middle::Nested(first, _)
        | Middle::Pooling(PoolingBias { regular: first, .. })) = &middle;
        let (last_norm, last) =
            (self.norm(first.outputs)?, self.conv(first.outputs, SIDES, Some(width))?);
        Ok(Block { norm, middle, last_norm, last })
    }

    fn pooling_bias(&mut self, inputs: usize) -> Result<PoolingBias> {
        let regular = self.conv(inputs, SIDES, None)?;
        let pooled = self.conv(inputs, &[regular.side], None)?;
        let norm = self.norm(pooled.outputs)?;
        let to_bias = self.dense(3 * pooled.outputs, Some(regular.outputs))?;
        Ok(PoolingBias { regular, pooled, norm, to_bias })
    }

    fn policy_head(&mut self, width: usize) -> Result<PolicyHead> {
        let policies = match self.version {
            ..12 => 1,
            12..16 => 2,
            _ => 4,
        };
        self.words.name()?;
        let first = self.pooling_bias(width)?;
        let norm = self.norm(first.regular.outputs)?;
        let points = self.conv(first.regular.outputs, SIDES, Some(policies))?;
        let pooled = first.to_bias.inputs;
        let pass_hidden = if self.version >= 15 { Some(self.hidden(pooled)?) } else { None };
        let pass = self.dense(
            pass_hidden.as_ref().map_or(pooled, |(hidden, _)| hidden.outputs),
            Some(policies),
        )?;
        Ok(PolicyHead { first, norm, points, pass_hidden, pass })
    }

    fn value_head(&mut self, width: usize) -> Result<ValueHead> {
        self.words.name()?;
        let first = self.conv(width, SIDES, None)?;
        let norm = self.norm(first.outputs)?;
        let hidden = self.hidden(3 * first.outputs)?;
        let value = self.biased(hidden.0.outputs, Some(3))?;
        let misc = self.biased(hidden.0.outputs, Some(if self.version >= 9 { 6 } else { 4 }))?;
        let ownership = self.conv(first.outputs, SIDES, Some(1))?;
        Ok(ValueHead { first, norm, hidden, value, misc, ownership })
    }

    fn channels(&mut self, expected: Option<usize>) -> Result<usize> {
        match (self.words.number("a count of channels")?, expected) {
            (found, Some(expected)) if found != expected => Err(self
                .words
                .malformed(format_args!("there are {found} channels where {expected} are needed"))),
            (0, _) => Err(self.words.malformed("there are no channels")),
            (found @ ..=MOST_CHANNELS, _) | (found, Some(_)) => Ok(found),
            (found, None) => {
                unsupported(format!("a layer of {found} channels (over {MOST_CHANNELS})"))
            }
        }
    }

    fn conv(&mut self, inputs: usize, sides: &[usize], outputs: Option<usize>) -> Result<Conv> {
        let name = self.words.name()?.to_owned();
        let (height, side): (usize, usize) =
            (self.words.number("a height")?, self.words.number("a width")?);
        if height != side || !sides.contains(&side) {
            return unsupported(format!("a {height}x{side} convolution in the layer {name:?}"));
        }
        let (inputs, outputs) = (self.channels(Some(inputs))?, self.channels(outputs)?);
        if [self.words.number::<u32>("a dilation")?, self.words.number("a dilation")?] != [1, 1] {
            return unsupported("a dilated convolution");
        }
        self.weights(side, inputs, outputs)
    }

    fn dense(&mut self, inputs: usize, outputs: Option<usize>) -> Result<Conv> {
        self.words.name()?;
        let (inputs, outputs) = (self.channels(Some(inputs))?, self.channels(outputs)?);
        self.weights(1, inputs, outputs)
    }

    fn weights(&mut self, side: usize, inputs: usize, outputs: usize) -> Result<Conv> {
        self.words.claim((side * side) as u64 * padded(inputs) * padded(outputs))?;
        Ok(Conv {
            side,
            inputs,
            outputs,
            weights: self.words.array(side * side * inputs * outputs)?,
        })
    }

    /// A dense layer and its bias.
    fn biased(&mut self, inputs: usize, outputs: Option<usize>) -> Result<(Conv, Norm)> {
        let dense = self.dense(inputs, outputs)?;
        self.words.name()?;
        let channels = self.channels(Some(dense.outputs))?;
        self.words.claim(2 * padded(channels))?;
        let bias = self.words.array(channels)?;
        Ok((dense, Norm { scale: vec![1.0; channels], bias, activation: Activation::Identity }))
    }

    /// A dense layer, its bias and its activation.
    fn hidden(&mut self, inputs: usize) -> Result<(Conv, Norm)> {
        let (dense, bias) = self.biased(inputs, None)?;
        Ok((dense, Norm { activation: self.activation()?, ..bias }))
    }

    /// A batch norm and its activation.
    fn norm(&mut self, channels: usize) -> Result<Norm> {
        self.words.name()?;
        self.channels(Some(channels))?;
        let epsilon: f32 = self.words.number("an epsilon")?;
        self.words.check_finite(&[epsilon])?;
        let (has_scale, has_bias) = (self.flag()?, self.flag()?);
        self.words.claim(4 * padded(channels))?;
        let (mean, variance) = (self.words.array(channels)?, self.words.array(channels)?);
        let mut scale = if has_scale { self.words.array(channels)? } else { vec![1.0; channels] };
        let mut bias = if has_bias { self.words.array(channels)? } else { vec![0.0; channels] };
        for channel in 0..channels {
            scale[channel] /= (variance[channel] + epsilon).sqrt();
            bias[channel] -= scale[channel] * mean[channel];
        }
        self.words.check_finite(&scale)?;
        self.words.check_finite(&bias)?;
        Ok(Norm { scale, bias, activation: self.activation()? })
    }

    fn flag(&mut self) -> Result<bool> {
        match self.words.number::<u8>("0 or 1")? {
            flag @ (0 | 1) => Ok(flag == 1),
            other => Err(self.words.malformed(format_args!("{other} is not 0 or 1"))),
        }
    }

    fn activation(&mut self) -> Result<Activation> {
        self.words.name()?;
        if self.version < 11 {
            return Ok(Activation::Relu);
        }
        match self.words.word()?.as_str() {
            "ACTIVATION_IDENTITY" => Ok(Activation::Identity),
            "ACTIVATION_RELU" => Ok(Activation::Relu),
            "ACTIVATION_MISH" => Ok(Activation::Mish),
            kind if kind.starts_with("ACTIVATION_") => {
                unsupported(format!("the activation {kind:?}"))
            }
            kind => Err(self.words.malformed(format_args!("{kind:?} is not an activation"))),
        }
    }
}

fn padded(channels: usize) -> u64 {
    (channels as u64).next_multiple_of(CHANNEL_STEP)
}
