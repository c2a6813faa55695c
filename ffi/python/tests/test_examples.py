import re
from pathlib import Path

ROOT = Path(__file__).parents[3]


def test_the_manual(run, tmp_path):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    assert len(blocks) > 5
    run(code="\n".join(blocks), cwd=tmp_path)


def test_a_pass_on_a_dask_cluster(run, tmp_path):
    assert run(ROOT / "examples/dask_pass.py", cwd=tmp_path) == "12 functions, 3 tasks\n50005000\n"
