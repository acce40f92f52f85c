from django.conf import settings
from django.db import models
from django.utils import timezone

LONGEST_NAME = 80


class Token(models.Model):
    """Lets a program act as its owner. Only a hash of it is kept."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    name = models.CharField(max_length=LONGEST_NAME)
    digest = models.CharField(max_length=64, unique=True)
    ending = models.CharField(max_length=4, help_text="Its last characters, by which its owner can tell it apart.")
    created_at = models.DateTimeField(default=timezone.now)
    last_used_on = models.DateField(null=True)
