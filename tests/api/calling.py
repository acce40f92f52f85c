"""A program that calls the API through Django's test client."""

import json

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from belieflab.api import tokens


class Caller:
    def __init__(self, secret):
        self.secret = secret
        self.client = Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {secret}"})

    @classmethod
    def of(cls, user):
        return cls(tokens.issue(user, "tests"))

    def send(self, method, address, body=None):
        content = "" if body is None else json.dumps(body)
        return self.client.generic(method, f"/api/v1/{address}", content, "application/json")

    def __call__(self, method, address, body=None, status=None):
        """The reply's JSON. Unless a `status` is named, it must be a success."""
        response = self.send(method, address, body)
        assert response.status_code == status if status else response.status_code < 300, response.content
        return response.json() if response.content else None

    def get(self, address):
        return self("GET", address)

    def listed(self, address):
        return self.get(address)["results"]

    def file(self, address):
        response = self.send("GET", address)
        assert response.status_code == 200, response.content
        return response.getvalue()

    def upload(self, address, name, content, **fields):
        response = self.client.post(f"/api/v1/{address}", {"file": SimpleUploadedFile(name, content), **fields})
        assert response.status_code < 300, response.content
        return response.json() if response.content else None
