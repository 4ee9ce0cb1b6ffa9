"""Adding pictures in a browser, and looking at them."""

import re

from PIL import Image
from playwright.sync_api import expect

from tests.fronts.web.pages.browsing import PHONE
from tests.pictures import encoded, picture, upload

HAND_OVER = """(element, [type, bytes]) => {
  const data = new DataTransfer();
  data.items.add(new File([new Uint8Array(bytes)], "handed.png", { type: "image/png" }));
  const options = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
  element.dispatchEvent(new (type === "paste" ? ClipboardEvent : DragEvent)(type, options));
}"""


def choose(someone, content, within, name="photo.jpg", button="Add a picture"):
    with someone.page.expect_file_chooser() as chooser:
        someone.click(button, within)
    chooser.value.set_files({"name": name, "mimeType": "image/jpeg", "buffer": content})


def test_pictures_are_chosen_pasted_dropped_described_and_enlarged(table, sit):
    t = table("balance", "ann> create Ann: a monk")
    gm, ann = sit(t, "gm"), sit(t, "ann", **PHONE)
    composer = ann.page.locator("#composer")
    described = composer.get_by_label("Describe the picture")

    ann.box.fill("Look at this.")
    choose(ann, b"just some words", composer, "notes.jpg")
    expect(composer.get_by_role("alert")).to_contain_text("notes.jpg: That file is not a picture")
    held = []
    ann.page.route("**/images", lambda route: held.append(route))
    choose(ann, encoded(Image.radial_gradient("L").resize((2000, 1000)), "JPEG"), composer)
    expect(composer.get_by_role("progressbar")).to_be_visible()
    ann.click("Send", composer)
    expect(composer.get_by_role("alert")).to_contain_text("still on its way")
    held[0].continue_()
    ann.page.unroute("**/images")
    described.press_sequentially("The [old] map")
    ann.box.evaluate(HAND_OVER, ["paste", list(picture())])
    expect(described).to_have_count(2)
    ann.page.reload()
    ann.seated()
    expect(described.first).to_have_value("The [old] map")
    expect(ann.box).to_have_value("Look at this.")
    composer.get_by_role("button", name="Remove").last.click()
    assert ann.faults() == []
    ann.click("Send", composer)
    expect(described).to_have_count(0)

    for someone, copy in ((gm, "?w=960"), (ann, "?w=480")):
        shown = someone.story.get_by_role("img", name="The [old] map")
        expect(shown).not_to_have_js_property("naturalWidth", 0)
        assert shown.evaluate("image => image.currentSrc").endswith(copy)
    shown.click()
    enlarged = ann.page.get_by_role("dialog", name="The [old] map")
    expect(enlarged.get_by_role("img")).to_have_js_property("naturalWidth", 2000)
    assert ann.faults() == []
    ann.click("Close", enlarged)
    expect(enlarged).to_have_count(0)

    ann.act_on("Look at this.", "Edit")
    expect(ann.prose).to_have_value("Look at this.")
    ann.click("Remove", ann.form)
    ann.prose.fill("")
    ann.story.evaluate(HAND_OVER, ["drop", list(picture())])
    ann.form.get_by_label("Describe the picture").fill("A red flag")
    ann.send()
    expect(gm.story.get_by_role("img")).to_have_attribute("alt", "A red flag")
    expect(gm.story.get_by_role("img")).not_to_have_js_property("naturalWidth", 0)

    ann.act("Set a portrait")
    choose(ann, picture(), ann.form, "face.png", "Choose a picture")
    expect(ann.control("Choose another picture")).to_be_visible()
    ann.send()
    ann.post(f"![A seal](/images/{'0' * 20}-800x600.jpg)")
    expect(gm.story.locator(".picture.missing")).to_have_attribute("data-alt", "A seal")
    assert gm.faults() == []


def test_no_page_names_a_picture_that_its_reader_may_not_fetch(table, visitor):
    t = table("balance", "ann> create Ann: a monk\nbo> create Bo: a thief")
    (public, shown), *secrets = (upload(t, "gm", "a seal") for _ in range(5))
    lines = ("whisper bo: {}", "write Seal: {}", "scene Cellar with bo: {}", "portrait Bo: {}")
    t.play(f"gm> say: {shown}")
    t.play("\n".join(f"gm> {line.format(text)}" for line, (_, text) in zip(lines, secrets, strict=True)))
    gm, ann, url = visitor(t, "gm"), visitor(t, "ann"), f"/t/{t.name}"
    for page in (ann.get(url), ann.get(f"{url}/search?q=seal"), gm.get(f"{url}/as/{t.seat('ann')}")):
        assert set(re.findall(r"/images/(\w+-\w+\.png)", page.text)) == {public}
    assert ann.get(f"/images/{public}").status_code == 200
    for name, _ in secrets:
        assert [each.get(f"/images/{name}").status_code for each in (gm, ann, visitor())] == [200, 404, 404]


def test_a_picture_that_is_added_offline_waits_to_be_tried_again(table, sit):
    ann = sit(table("balance", "ann> create Ann: a monk"), "ann", **PHONE)
    composer = ann.page.locator("#composer")
    ann.box.fill("Look.")
    ann.context.set_offline(True)
    for name in ("map.png", "seal.png"):
        choose(ann, picture(), composer, name)
        expect(composer.get_by_role("alert")).to_contain_text(f"{name}: The picture could not be sent")
    ann.context.set_offline(False)
    composer.get_by_role("button", name="Try again").first.click()
    expect(composer.get_by_label("Describe the picture")).to_have_count(1)
    ann.click("Send", composer)  # The post does not leave the other behind.
    expect(composer.get_by_label("Describe the picture")).to_have_count(2)
    ann.click("Send", composer)
    expect(ann.story.locator(".picture")).to_have_count(2)
