//! Edits that add, copy and remove objects and passes, and that leave the rest of the scene able to run.

use super::{Address, Edit, Outline, fields, list, quoted};

impl Address {
    /// A pass by its index, or with `None` the scene itself, which draws the picture.
    pub fn target(pass: Option<usize>) -> Self {
        pass.map_or(Self::root(), |index| Self::root().field("passes").item(index))
    }
}

/// The wish, or else `wish-2`, `wish-3` and so on.
pub fn free_name(wish: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let stem = wish.rsplit_once('-').filter(|(_, count)| count.parse::<u32>().is_ok()).map_or(wish, |(stem, _)| stem);
    let mut names = [wish.to_owned()].into_iter().chain((2..).map(|count| format!("{stem}-{count}")));
    names.find(|name| !is_taken(name)).unwrap_or_default()
}

impl Outline<'_> {
    pub fn pass_count(&self) -> usize {
        self.count(&Address::root().field("passes"))
    }

    /// A text, or each of a list of them.
    pub fn words(&self, address: &Address) -> Vec<&str> {
        (0..self.count(address)).filter_map(|at| self.word(&address.item(at))).collect()
    }

    /// Those that a pass writes.
    pub fn buffers_of(&self, pass: usize) -> Vec<&str> {
        self.words(&Address::target(Some(pass)).field("buffer"))
    }

    /// Each once, in the order of the passes.
    pub fn buffers(&self) -> Vec<&str> {
        let mut seen = rustc_hash::FxHashSet::default();
        let written = (0..self.pass_count()).flat_map(|pass| self.buffers_of(pass));
        written.chain(self.keys(&Address::root().field("buffers"))).filter(|name| seen.insert(*name)).collect()
    }

    pub fn free_buffer(&self, wish: &str) -> String {
        let taken = self.buffers();
        free_name(wish, |name| taken.contains(&name))
    }

    pub fn has_object_named(&self, name: &str) -> bool {
        self.objects().iter().any(|object| self.word(&object.field("name")) == Some(name))
    }

    /// The buffer that a `Buffer` or a `Depth` reads.
    pub fn buffer_read_by(&self, texture: &Address) -> Option<&str> {
        self.node(texture).filter(|node| node.is("Buffer") || node.is("Depth"))?;
        self.word(&texture.field("buffer")).or_else(|| self.word(&texture.item(0)))
    }

    /// The copy follows it, under a name of its own.
    pub fn copy_object(&self, object: &Address) -> Vec<Edit> {
        let mut edits = vec![Edit::Copy(object.clone())];
        if let (Some(name), Some(objects), Some(index)) =
            (self.word(&object.field("name")), object.parent(), object.index())
        {
            let name = free_name(name, |name| self.has_object_named(name));
            edits.push(Edit::Set(objects.item(index + 1).field("name"), quoted(&name)));
        }
        edits
    }

    /// The presets' values for it, and the objects that are `like` it, follow.
    pub fn rename_object(&self, object: &Address, name: &str) -> Vec<Edit> {
        let mut edits = vec![Edit::Set(object.field("name"), quoted(name))];
        let Some(old) = self.word(&object.field("name")) else { return edits };
        let likes = self.objects().into_iter().map(|other| other.field("like"));
        edits.extend(likes.filter(|like| self.word(like) == Some(old)).map(|like| Edit::Set(like, quoted(name))));
        let presets = Address::root().field("presets");
        for preset in self.keys(&presets).into_iter().map(|preset| presets.key(preset)) {
            for key in self.keys(&preset) {
                // A part's name follows its object's, after a colon.
                let rest = key.split_once('@').and_then(|(uniform, owner)| Some((uniform, owner.strip_prefix(old)?)));
                if let Some((uniform, part)) = rest.filter(|(_, part)| part.is_empty() || part.starts_with(": ")) {
                    edits.push(Edit::Rename(preset.key(key), format!("{uniform}@{name}{part}")));
                }
            }
        }
        edits
    }

    /// Whether it is all that the picture has. A scene must draw something.
    pub fn is_last_object(&self, object: &Address) -> bool {
        *object == Address::object(0) && self.count(&Address::root().field("objects")) == 1
    }

    /// With `to`, it goes there. A pass that is left with no object still clears its buffer.
    pub fn take_object(&self, object: &Address, to: Option<Address>) -> Vec<Edit> {
        let from = object.clone();
        let mut edits = vec![to.map_or(Edit::Remove(from.clone()), |to| Edit::Move { from, to })];
        if let Some(objects) = object.parent().filter(|objects| self.count(objects) == 1)
            && let Some(pass) = objects.parent().filter(|pass| *pass != Address::root())
            && self.get(&pass.field("clear")).is_none()
        {
            edits.push(Edit::Set(pass.field("clear"), "(0, 0, 0, 0)".into()));
        }
        edits
    }

    /// The copy follows it, and writes buffers of its own.
    pub fn copy_pass(&self, pass: usize) -> Vec<Edit> {
        let (copy, mut taken) =
            (Address::target(Some(pass + 1)), Vec::from_iter(self.buffers().into_iter().map(String::from)));
        let mut edits = vec![Edit::Copy(Address::target(Some(pass)))];
        for (at, buffer) in self.buffers_of(pass).into_iter().enumerate() {
            let name = free_name(buffer, |name| taken.iter().any(|it| it == name));
            edits.push(Edit::Set(copy.field("buffer").item(at), quoted(&name)));
            taken.push(name);
        }
        edits
    }

    /// Samplers that read a buffer which no other pass writes go back to their defaults.
    pub fn remove_pass(&self, pass: usize) -> Vec<Edit> {
        let mut lost = self.buffers_of(pass);
        let others = (0..self.pass_count()).filter(|other| *other != pass).flat_map(|other| self.buffers_of(other));
        let kept: Vec<_> = others.chain(self.keys(&Address::root().field("buffers"))).collect();
        lost.retain(|buffer| !kept.contains(buffer));
        let mut edits = Vec::new();
        for owner in self.objects().into_iter().flat_map(|object| self.with_parts(&object)) {
            let textures = owner.field("textures");
            let samplers = self.keys(&textures).into_iter().map(|sampler| textures.key(sampler));
            edits.extend(
                samplers.filter(|it| self.buffer_read_by(it).is_some_and(|it| lost.contains(&it))).map(Edit::Remove),
            );
        }
        edits.push(Edit::Remove(Address::target(Some(pass))));
        edits
    }

    /// Undoes [`Outline::post_process`]. `None` unless the picture is one object that reads a pass as its `picture`, and
    /// all later passes only serve it.
    pub fn remove_post_process(&self) -> Option<Vec<Edit>> {
        let (root, object) = (Address::root(), Address::object(0));
        let source = self.buffer_read_by(&object.field("textures").key("picture"))?;
        let first = (0..self.pass_count()).position(|pass| self.buffers_of(pass) == [source])?;
        let mut read = self.buffers_read_by(&object);
        for pass in (first + 1..self.pass_count()).rev() {
            let objects = Address::target(Some(pass)).field("objects");
            if self.count(&objects) != 1 || !self.buffers_of(pass).iter().all(|buffer| read.contains(buffer)) {
                return None;
            }
            read.extend(self.buffers_read_by(&objects.item(0)));
        }
        let pass = Address::target(Some(first));
        if !self.is_last_object(&object) || self.count(&pass.field("objects")) == 0 {
            return None;
        }
        let mut edits = vec![Edit::Move { from: pass.field("objects"), to: root.field("objects") }];
        if self.get(&pass.field("clear")).is_some() && !self.is_off(&pass.field("clear")) {
            edits.push(Edit::Move { from: pass.field("clear"), to: root.field("background") });
        }
        edits.extend((first..self.pass_count()).map(|_| Edit::Remove(pass.clone())));
        edits.extend((first == 0).then(|| Edit::Remove(root.field("passes"))));
        Some(edits)
    }

    fn buffers_read_by(&self, object: &Address) -> Vec<&str> {
        let textures = object.field("textures");
        self.keys(&textures).into_iter().filter_map(|sampler| self.buffer_read_by(&textures.key(sampler))).collect()
    }

    /// An object, and then each of its `parts`.
    pub fn with_parts(&self, object: &Address) -> Vec<Address> {
        let parts = object.field("parts");
        [object.clone()].into_iter().chain(self.keys(&parts).into_iter().map(|name| parts.key(name))).collect()
    }

    /// Draws all of the picture into a new buffer, and then runs these passes, and this object in the picture.
    pub fn post_process(&self, buffer: &str, passes: Vec<String>, object: String) -> Vec<Edit> {
        let (root, pass) = (Address::root(), Address::target(Some(self.pass_count())));
        let (all, background) = (root.field("passes"), root.field("background"));
        let first = format!("(\n    buffer: {},\n    bits: 16,\n    clear: (0, 0, 0, 1),\n)", quoted(buffer));
        let mut edits = vec![Edit::Push(all.clone(), first)];
        if self.get(&background).is_some() {
            edits.push(Edit::Move { from: background, to: pass.field("clear") });
        }
        edits.push(Edit::Move { from: root.field("objects"), to: pass.field("objects") });
        edits.extend(passes.into_iter().map(|pass| Edit::Push(all.clone(), pass)));
        edits.push(Edit::Set(root.field("objects"), format!("[\n    {},\n]", object.replace('\n', "\n    "))));
        edits
    }
}

/// A pass that draws one object into a share of the picture's size.
pub fn pass_of(buffer: &str, share: f64, object: String) -> String {
    let mut all = vec![("buffer", quoted(buffer)), ("bits", "16".into())];
    all.extend((share != 1.0).then(|| ("size", super::numbers(&[share]))));
    all.push(("objects", list(vec![object])));
    fields(&all)
}
