"""What the tests of deleting and erasing share."""


class Killed(BaseException):
    pass


def connect(service, project, studio):
    service.ok("PUT", f"{project}/sources/label-studio", {"url": f"{studio.url}/projects/1", "token": studio.TOKEN})
    service.tick("reconcile")
