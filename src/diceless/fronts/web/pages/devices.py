"""Everything that is signed in to the visitor's seats, each with a button that signs it out."""

from litestar import Response, Router, get, post
from litestar.response import Redirect

from diceless.fronts.web.pages.drawing import page
from diceless.fronts.web.pages.visitors import Web, devices_of, go, signed_in
from diceless.fronts.web.site import site_of
from diceless.service.mail import Mail


@get("/devices")
async def devices(request: Web, done: str = "") -> Response[str]:
    box = Mail(site_of(request).service).mailbox(signed_in(request).account)
    return page("devices.html", devices=devices_of(request).every(), box=box, done=done)


@post("/devices/{device:str}/sign-out")
async def sign_device_out(request: Web, device: str) -> Redirect:
    mine = devices_of(request)
    for each in mine.every():
        if each.id == device and each.kind != "here":
            mine.sign_out(each)
            return go(request, f"/devices?done={each.kind}")
    return go(request, "/devices")


router = Router("/", route_handlers=[devices, sign_device_out])
