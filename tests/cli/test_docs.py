"""The manual stays short, its links lead somewhere, and it repeats no figure wrongly."""

import re
import shutil
import sys
from pathlib import Path

from support import ROOT, CliTest

README = ROOT / "README.md"
PAGES = [README, *sorted((ROOT / "docs").rglob("*.md"))]


def prose(page):
    return re.sub(r"(?ms)^```.*?^```$", "", page.read_text())


def anchors(page):
    """As GitHub makes them from the headings."""
    titles = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    """The file and the anchor of each link within the project."""
    for target in re.findall(r"\]\(([^)]*)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        file, _, anchor = target.partition("#")
        if "://" not in file:
            yield (page.parent / file).resolve() if file else page, anchor


def broken_links(page):
    return [
        f"{page.name}: {file.name}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]


def words(pages):
    """As `wc -w` counts them."""
    return sum(len(page.read_text().split()) for page in pages)


class Docs(CliTest):
    maxDiff = None

    def test_length(self):
        self.assertLessEqual(words((ROOT / "docs/guide").glob("*.md")), 8_000)
        self.assertLess(words(PAGES), 32_000)

    def test_links(self):
        self.assertEqual([link for page in PAGES for link in broken_links(page)], [])

    def test_a_broken_link_is_caught(self):
        text = "# A `b`, c\n```\n# d\n```\n[](#a-b-c) [](a.md#a-b-c) [](#d) [](b.md)\n"
        page = self.folder / self.write("a.md", text)
        self.assertEqual(broken_links(page), ["a.md: a.md#d", "a.md: b.md#"])

    def test_the_readme_leads_to_every_page_and_plot(self):
        reached = [README]
        for page in reached:
            if page in PAGES:
                reached += {file for file, _ in links(page)} - set(reached)
        self.assertEqual({*PAGES, *(ROOT / "docs/plots").iterdir()} - set(reached), set())

    def test_the_code_names_only_pages_that_exist(self):
        named = r"-rIohE --exclude-dir=__pycache__ \bdocs/[a-z/-]+\.md".split()
        folders = [ROOT / folder for folder in ("app", "lib", "scripts", "tests")]
        pages = set(map(Path, self.tool("grep", *named, *folders).out.split()))
        self.assertEqual([page for page in pages if not (ROOT / page).exists()], [])

    def test_the_readme_shows_the_recorded_figures(self):
        for folder in ("scripts", "docs"):
            shutil.copytree(ROOT / folder, self.folder / folder)
        readme = README.read_text()
        self.write("README.md", re.sub(r"(?s)(figures: headline -->\n).*?\|", r"\1stale", readme))
        self.assertIn(b"stale", self.read("README.md"))
        self.tool(sys.executable, "scripts/figures", "--only", "headline")
        self.assertEqual(self.read("README.md").decode(), readme)
