#!/usr/bin/env python3
"""Writes the sample wardrobe: every file under assets/vox."""

import argparse
from pathlib import Path

import body
import dragon
import faces
import gear
import hair
import knight
import pirate
import ranger
import weapons
from vox import item_file, scene_file


def wardrobe() -> dict[str, bytes]:
    character = {
        "corpo": scene_file(pirate.pirate()),
        "corpo_molde": scene_file(body.template()),
        "rosto_01": scene_file({"cabeca": faces.pirate_face()}),
        "rosto_02": scene_file({"cabeca": faces.freckled_face()}),
        "rosto_03": scene_file({"cabeca": faces.scarred_face()}),
        "cabelo_01": scene_file({"cabelo": hair.tricorn()}),
        "cabelo_02": scene_file({"cabelo": hair.braid()}),
        "cabelo_03": scene_file({"cabelo": hair.tousled()}),
        "manto_guerreiro": scene_file({"manto": gear.warrior_cloak()}),
        "manto_mago": scene_file({"manto": gear.mage_cloak()}),
        "bainha": scene_file({"bainha": gear.scabbard()}),
        "coldre": scene_file({"coldre": gear.holsters()}),
        "espada": item_file(weapons.sword()),
        "escudo": item_file(weapons.shield()),
        "katana": item_file(weapons.katana()),
        "pistola": item_file(weapons.pistol()),
        "skins/armadura/cavaleiro": scene_file(knight.knight()),
        "skins/armadura/patrulheira": scene_file(ranger.ranger()),
        "skins/arma/sword_shield/espada_solar": item_file(weapons.sun_sword()),
    }
    files = {f"personagem/{name}.vox": content for name, content in character.items()}
    return files | {"criaturas/dragao.vox": scene_file(dragon.dragon(), dragon.CANVAS)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="where to write (default: assets/vox)",
                        default=Path(__file__).resolve().parents[2] / "assets/vox")
    folder = parser.parse_args().folder
    for name, content in wardrobe().items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


if __name__ == "__main__":
    main()
