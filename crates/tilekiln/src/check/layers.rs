//! Each `over` must name a terrain, and no terrain may lie beneath itself.

use std::collections::BTreeMap;

use super::is_kept;
use crate::config::Settings;
use crate::error::Result;
use crate::load::Art;
use crate::scan::composed;
use crate::wording::did_you_mean;

pub fn validate(art: &Art, settings: &Settings) -> Result<()> {
    let kept = art.assets.iter().filter(|asset| is_kept(asset, settings));
    let readable = kept.map(|asset| (asset.public_name(), asset.settings()));
    let unreadable = art.unreadable.iter().map(|(source, _)| (&*source.name, &*source.settings));
    let terrains: BTreeMap<_, _> = (readable.chain(unreadable).rev())
        .filter(|(_, theirs)| theirs.terrain.is_some())
        .map(|(name, theirs)| (name, theirs.over.as_ref()))
        .collect();
    let beneath = |name: &&str| {
        let over = (*terrains.get(name)?)?;
        terrains.get_key_value(&*composed(over.get_ref())).map(|(name, _)| *name)
    };

    for (name, over) in terrains.iter().filter_map(|(name, over)| Some((name, (*over)?))) {
        if beneath(name).is_none() {
            let help = did_you_mean(over.get_ref(), terrains.keys().copied());
            let error = settings
                .text
                .error(over.span(), format!("there is no terrain `{}`", over.get_ref()));
            return Err(error.help(help.unwrap_or("give its path, without the extension".into())));
        }
        if std::iter::successors(beneath(name), beneath).take(terrains.len()).any(|n| n == *name) {
            let error = settings.text.error(over.span(), format!("`{name}` would lie over itself"));
            return Err(error.help("the bottom terrain has no `over`: narrow the `match`"));
        }
    }
    Ok(())
}
