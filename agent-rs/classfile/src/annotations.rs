//! Finds the types of annotations, the names of their elements and the values that are strings (JVMS 4.7.16).

use crate::limits::MAX_ANNOTATION_DEPTH;
use crate::reader::Reader;
use crate::{Attribute, ConstantPool, ErrorKind, FieldType, PoolIndex, Result};

pub(crate) fn type_names<'a>(
    attributes: impl Iterator<Item = Attribute<'a>>,
    pool: &'a ConstantPool,
) -> Result<Vec<&'a str>> {
    let mut names = Vec::new();
    for_each(attributes, |reader| {
        let index = skip_annotation(reader, 0)?;
        let name = FieldType::parse(pool.utf8(index)?).and_then(FieldType::class_name);
        names.push(name.ok_or_else(|| pool.wrong(index, "an annotation type"))?);
        Ok(())
    })?;
    Ok(names)
}

pub(crate) fn element_names<'a>(
    attributes: impl Iterator<Item = Attribute<'a>>,
    pool: &'a ConstantPool,
) -> Result<Vec<&'a str>> {
    let mut names = Vec::new();
    for_each(attributes, |reader| {
        let _annotation_type = reader.index()?;
        (0..reader.u16()?).try_for_each(|_| {
            names.push(pool.utf8(reader.index()?)?);
            skip_value(reader, 1)
        })
    })?;
    Ok(names)
}

/// The string that an annotation of this type gives an element.
pub(crate) fn text<'a>(
    attributes: impl Iterator<Item = Attribute<'a>>,
    pool: &'a ConstantPool,
    annotation: &str,
    element: &str,
) -> Result<Option<&'a str>> {
    let mut found = None;
    for_each(attributes, |reader| {
        let name = FieldType::parse(pool.utf8(reader.index()?)?).and_then(FieldType::class_name);
        (0..reader.u16()?).try_for_each(|_| {
            let is_wanted = pool.utf8(reader.index()?)? == element && name == Some(annotation);
            let mut value = reader.clone();
            if is_wanted && value.u8()? == b's' {
                found = Some(pool.utf8(value.index()?)?);
            }
            skip_value(reader, 1)
        })
    })?;
    Ok(found)
}

/// Each annotation as its type's descriptor and all its values, in a form that holds no pool index.
pub(crate) fn contents<'a>(
    attributes: impl Iterator<Item = Attribute<'a>>,
    pool: &ConstantPool,
) -> Result<Vec<String>> {
    let mut all = Vec::new();
    for_each(attributes, |reader| {
        // Which also bounds the nesting.
        skip_annotation(&mut reader.clone(), 0)?;
        all.push(spell_annotation(reader, pool)?);
        Ok(())
    })?;
    Ok(all)
}

fn spell_annotation(reader: &mut Reader, pool: &ConstantPool) -> Result<String> {
    let name = pool.utf8(reader.index()?)?;
    let elements = reader.table(|reader| {
        Ok(format!(
            "{}={}",
            pool.utf8(reader.index()?)?,
            spell_value(reader, pool)?
        ))
    })?;
    Ok(format!("{name}({})", elements.join(",")))
}

fn spell_value(reader: &mut Reader, pool: &ConstantPool) -> Result<String> {
    Ok(match reader.u8()? {
        b's' | b'c' => format!("{:?}", pool.utf8(reader.index()?)?),
        b'e' => [pool.utf8(reader.index()?)?, pool.utf8(reader.index()?)?].concat(),
        b'@' => spell_annotation(reader, pool)?,
        b'[' => format!("[{}]", reader.table(|it| spell_value(it, pool))?.join(",")),
        _ => format!("{:?}", pool.constant(reader.index()?)?),
    })
}

/// `read` must take one whole annotation.
fn for_each<'a>(
    attributes: impl Iterator<Item = Attribute<'a>>,
    mut read: impl FnMut(&mut Reader) -> Result<()>,
) -> Result<()> {
    for attribute in attributes {
        if let "RuntimeVisibleAnnotations" | "RuntimeInvisibleAnnotations" = attribute.name {
            let mut reader = attribute.reader();
            (0..reader.u16()?).try_for_each(|_| read(&mut reader))?;
        }
    }
    Ok(())
}

/// Returns the annotation's type.
pub(crate) fn skip_annotation(reader: &mut Reader, depth: usize) -> Result<PoolIndex> {
    let annotation_type = reader.index()?;
    for _ in 0..reader.u16()? {
        let _element_name = reader.index()?;
        skip_value(reader, depth + 1)?;
    }
    Ok(annotation_type)
}

fn skip_value(reader: &mut Reader, depth: usize) -> Result<()> {
    if depth > MAX_ANNOTATION_DEPTH {
        return Err(reader.error(ErrorKind::TooLarge("the nesting of an annotation")));
    }
    match reader.u8()? {
        b'B' | b'C' | b'D' | b'F' | b'I' | b'J' | b'S' | b'Z' | b's' | b'c' => {
            reader.bytes(2).map(drop)
        }
        b'e' => reader.bytes(4).map(drop),
        b'@' => skip_annotation(reader, depth).map(drop),
        b'[' => (0..reader.u16()?).try_for_each(|_| skip_value(reader, depth + 1)),
        _ => Err(reader.error(ErrorKind::Malformed("annotation value"))),
    }
}
