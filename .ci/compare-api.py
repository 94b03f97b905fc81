"""Compares two public APIs, as check-api describes them, and names what is gone or changed.

An API is a map from each promise that it makes, such as `go_core::Game::play`, to its terms, such as
that function's parameter and return types. Items go by their public paths, so modules may move.
"""

import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

# rustdoc's JSON has no schema here.
Json = Any

FORMAT_VERSION = 57

# rustdoc shows these auto traits, but stable Rust cannot name them.
UNSTABLE_TRAITS = {"Freeze", "UnsafeUnpin"}


def tagged(value: Json) -> tuple[str, Json]:
    """The name and the contents of a Rust enum, as serde writes it."""
    return (value, None) if isinstance(value, str) else next(iter(value.items()))


class Api:
    def __init__(self, folder: Path, earlier: "Api | None" = None) -> None:
        self.promises: dict[str, Json] = {}
        self.crates: dict[str, Json] = {}
        self.public_paths: dict[tuple[Json, ...], list[str]] = defaultdict(list)
        self.earlier_names: set[str] = earlier.names() if earlier else set()
        for package in json.loads((folder / "metadata").read_text())["packages"]:
            if package["publish"] != []:
                self.add_package(folder, package)
        items = [found for name, crate in self.crates.items() for found in self.walk(crate, crate["root"], name)]
        for path, crate, item in items:
            self.public_paths[self.identity(crate, item["id"])].append(path)
        for path, crate, item in items:
            self.add_item(path, crate, item)
        self.add_header((folder / "header").read_text())

    def add_package(self, folder: Path, package: Json) -> None:
        for feature, implied in package["features"].items():
            self.promises[f"{package['name']}'s feature {feature}"] = None
            for other in set(implied) & package["features"].keys():
                self.promises[f"{package['name']}'s feature {feature} turns on {other}"] = None
        for target in package["targets"]:
            if {"lib", "staticlib"} & set(target["kind"]):
                crate = json.loads((folder / f"{target['name']}.json").read_text())
                if crate["format_version"] != FORMAT_VERSION:
                    sys.exit(f"rustdoc writes format {crate['format_version']}, and this reads {FORMAT_VERSION}")
                if "lib" in target["kind"]:
                    self.crates[target["name"]] = crate
                else:
                    # Of a C library, only the symbols are public. The header has their types.
                    items = crate["index"].values()
                    self.promises.update((f"symbol {item['name']}", None) for item in items if "no_mangle" in item["attrs"])

    def add_header(self, text: str) -> None:
        """Each macro, enumerator and declaration. A struct that grows has changed, since callers allocate it."""
        for name, value in re.findall(r"^#define (PLAYOUT\w+)(.*)", text, re.MULTILINE):
            self.promises[f"C: {name}"] = value.strip()
        text = " ".join(re.sub(r"^#.*", "", text, flags=re.MULTILINE).split())
        for declaration in re.findall(r"(?:[^;{]|\{[^}]*\})+", text):
            if declaration.strip().startswith("enum"):
                self.promises.update((f"C: {name}", value) for name, value in re.findall(r"(\w+) = (-?\w+)", declaration))
            elif name := re.search(r"(playout_\w+)(\(|$)", declaration):
                self.promises[f"C: {name[1]}"] = re.sub(r"\s*([^\w\s])\s*", r"\1", declaration.strip())

    def identity(self, crate: Json, id: Json) -> tuple[Json, ...]:
        """Where an item is defined, which is the same in every crate that refers to it."""
        summary = crate["paths"].get(str(id))
        return (summary["kind"], *summary["path"]) if summary else (crate["root"], id)

    def resolve(self, crate: Json, id: Json) -> tuple[Json, Json]:
        """An item and its crate, which may be another of ours."""
        if str(id) in crate["index"]:
            return crate, crate["index"][str(id)]
        identity = self.identity(crate, id)
        home = self.crates.get(identity[1], {"paths": {}})
        found = (other for other in home["paths"] if self.identity(home, other) == identity)
        return next(((home, home["index"][other]) for other in found if other in home["index"]), (None, None))

    def walk(self, crate: Json, module: Json, path: str) -> Iterator[tuple[str, Json, Json]]:
        """Yields the path, crate and item of everything that is public in a module."""
        for id in crate["index"][str(module)]["inner"]["module"]["items"]:
            home, item = crate, crate["index"][str(id)]
            name, use = item["name"], item["inner"].get("use")
            if use:
                name, (home, item) = use["name"], self.resolve(crate, use["id"])
            if item is None:
                self.promises[f"{path}::{name}"] = self.identity(crate, use["id"])
            elif use and use["is_glob"]:
                yield from self.walk(home, item["id"], path)
            else:
                yield f"{path}::{name}", home, item
                if "module" in item["inner"]:
                    yield from self.walk(home, item["id"], f"{path}::{name}")

    def name(self, crate: Json, id: Json) -> str:
        """One name for a type: the release's, while that path still leads to it."""
        identity = self.identity(crate, id)
        paths = self.public_paths.get(identity)
        if not paths:
            return str(identity[-1])
        return min(paths, key=lambda path: (path not in self.earlier_names, len(path), path))

    def names(self) -> set[str]:
        return {min(paths, key=lambda path: (len(path), path)) for paths in self.public_paths.values()}

    def plain(self, crate: Json, value: Json, self_type: Json = None) -> Json:
        """A type or a bound, with names in place of rustdoc's ids, and `Self` spelt out."""
        if isinstance(value, list):
            return [self.plain(crate, part, self_type) for part in value]
        if not isinstance(value, dict):
            return value
        if self_type and value == {"generic": "Self"}:
            return self_type
        plain = {key: self.plain(crate, part, self_type) for key, part in value.items() if key != "id"}
        return plain | {"path": self.name(crate, value["id"])} if "id" in value else plain

    def add_item(self, path: str, crate: Json, item: Json, self_type: Json = None, context: Json = None) -> None:
        kind, inner = tagged(item["inner"])
        terms = {"kind": kind, "context": context}
        if kind == "function":
            header, signature = dict(inner["header"]), inner["sig"]
            if header.pop("is_const"):
                self.promises[f"{path} is const"] = None
            takes_self = [name for name, _ in signature["inputs"][:1]] == ["self"]
            types = [type for _, type in signature["inputs"]] + [signature["output"]]
            terms |= {"header": header, "takes self": takes_self, "types": types}
        elif kind == "struct_field":
            terms["type"] = inner
        elif kind in ("struct", "variant"):
            self.add_fields(path, crate, item, inner["kind"])
        elif kind == "enum":
            self.add_variants(path, crate, item)
        elif kind == "trait":
            self.add_trait(path, crate, inner)
        if isinstance(inner, dict):
            terms |= {key: inner[key] for key in ("generics", "bounds", "type", "is_unsafe") if key in inner}
            for id in inner.get("impls", []) + inner.get("implementations", []):
                self.add_impl(path, crate, crate["index"][str(id)]["inner"]["impl"])
        self.promises[path] = self.plain(crate, terms, self_type)

    def add_fields(self, path: str, crate: Json, item: Json, shape: Json) -> None:
        style, contents = tagged(shape)
        ids = contents["fields"] if isinstance(contents, dict) else contents or []
        fields = [crate["index"][str(id)] for id in ids if id is not None]
        for field in fields:
            self.add_item(f"{path}.{field['name']}", crate, field)
        has_private = None in ids or (isinstance(contents, dict) and contents["has_stripped_fields"])
        if not has_private and "non_exhaustive" not in item["attrs"]:
            self.promises[f"{path}'s whole list of fields"] = [style, sorted(field["name"] for field in fields)]

    def add_variants(self, path: str, crate: Json, item: Json) -> None:
        variants = [crate["index"][str(id)] for id in item["inner"]["enum"]["variants"]]
        can_be_cast = all(variant["inner"]["variant"]["kind"] == "plain" for variant in variants)
        number = -1
        for variant in variants:
            self.add_item(f"{path}::{variant['name']}", crate, variant)
            discriminant = variant["inner"]["variant"]["discriminant"]
            number = int(discriminant["value"]) if discriminant else number + 1
            if can_be_cast:
                self.promises[f"{path}::{variant['name']} as a number"] = number
        if "non_exhaustive" not in item["attrs"]:
            self.promises[f"{path}'s whole list of variants"] = sorted(variant["name"] for variant in variants)

    def add_trait(self, path: str, crate: Json, trait: Json) -> None:
        required = set()
        for item in (crate["index"][str(id)] for id in trait["items"]):
            self.add_item(f"{path}::{item['name']}", crate, item)
            kind, inner = tagged(item["inner"])
            if not inner[{"function": "has_body", "assoc_const": "value", "assoc_type": "type"}[kind]]:
                required.add(item["name"])
        if trait["is_dyn_compatible"]:
            self.promises[f"dyn {path}"] = None
        if '"Sealed"' not in json.dumps(self.plain(crate, trait["bounds"])):
            self.promises[f"what {path} requires of an implementation"] = required

    def add_impl(self, path: str, crate: Json, impl: Json) -> None:
        if impl["blanket_impl"] or impl["is_negative"]:
            return
        self_type, trait, generics = (self.plain(crate, impl[key]) for key in ("for", "trait", "generics"))
        items = [crate["index"][str(id)] for id in impl["items"]]
        if trait is None:
            for item in items:
                self.add_item(f"{path}::{item['name']}", crate, item, self_type, [self_type, generics])
        elif trait["path"] not in UNSTABLE_TRAITS:
            types = {item["name"]: item["inner"]["assoc_type"] for item in items if "assoc_type" in item["inner"]}
            promise = f"impl {brief(trait)} for {brief(self_type)}"
            self.promises[promise] = [generics, self.plain(crate, types, self_type)]


def brief(value: Json) -> str:
    """The names in a type, for people to read."""
    if isinstance(value, dict):
        own = ["&" * ("borrowed_ref" in value), "mut" * value.get("is_mutable", False)]
        value = own + list(value.values())
    if isinstance(value, (list, set)):
        return " ".join(filter(None, map(brief, value)))
    return "" if value is None or isinstance(value, bool) else str(value)


def main(release_folder: str, today_folder: str) -> int:
    release = Api(Path(release_folder))
    today = Api(Path(today_folder), release)
    broken = 0
    for promise, was in release.promises.items():
        now = today.promises.get(promise)
        # A trait may require less than it did.
        is_kept = now <= was if isinstance(now, set) else now == was
        if promise not in today.promises:
            print(f"gone: {promise}")
        elif not is_kept:
            print(f"changed: {promise}\n  was: {brief(was)}\n  now: {brief(now)}")
        broken += promise not in today.promises or not is_kept
    print(f"{broken} of the release's {len(release.promises)} promises are broken")
    return 1 if broken else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
