//! Flags that take one of a few words. The words and their help come from the type's schema, as they do for the config.

use clap::builder::{PossibleValue, PossibleValuesParser, Resettable, TypedValueParser};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub fn choice<T: JsonSchema + DeserializeOwned + Clone + Send + Sync + 'static>() -> impl TypedValueParser<Value = T> {
    let schema = T::json_schema(&mut schemars::SchemaGenerator::default()).to_value();
    // Words without a description share one `enum` list. Each of the others is a `const`.
    let groups = schema["oneOf"].as_array().map_or(std::slice::from_ref(&schema), Vec::as_slice);
    let mut words = Vec::new();
    for group in groups {
        let help = group["description"].as_str().map(|text| text.to_owned().into());
        for word in group["enum"].as_array().into_iter().flatten().chain([&group["const"]]).filter_map(Value::as_str) {
            words.push(PossibleValue::new(&*word.to_owned().leak()).help(Resettable::from(help.clone())));
        }
    }
    PossibleValuesParser::new(words).try_map(|word| serde_json::from_value(word.into()))
}
