//! Classifies the values of users' custom `data` into the few property types that editors have.

use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PropertyType {
    Bool,
    Int,
    Float,
    Text,
    List,
    Table,
}

impl PropertyType {
    pub fn of(value: &Value) -> Self {
        match value {
            Value::Bool(_) => Self::Bool,
            Value::Number(number) if number.is_i64() => Self::Int,
            Value::Number(_) => Self::Float,
            Value::Array(_) => Self::List,
            Value::Object(_) => Self::Table,
            Value::String(_) | Value::Null => Self::Text,
        }
    }
}
