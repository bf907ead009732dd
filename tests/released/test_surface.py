from tests.released.stored import STORED
from tests.released.surface import surface


def test_every_released_command_flag_setting_input_and_hook_still_exists():
    today = surface()
    assert [line for line in (STORED / "surface.txt").read_text().splitlines() if line not in today] == []
