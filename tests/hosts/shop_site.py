"""A Django site and a Celery app around one team, which is used before their workers are forked."""

import os
from pathlib import Path

import django
import django.db.models
from asgiref.sync import async_to_sync
from celery import Celery
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.http import JsonResponse
from django.urls import path

from kingpost import Team, Worker, tool

settings.configure(
    ROOT_URLCONF=__name__,
    ALLOWED_HOSTS=["127.0.0.1"],
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "shop.db"}},
)
django.setup()


class Refund(django.db.models.Model):
    cents = django.db.models.IntegerField()

    class Meta:
        app_label = "shop"


@tool(risk="write", approval=lambda cents: cents > 500)
def refund(cents: int) -> int:
    """Return money, and say which process did."""
    Refund.objects.create(cents=cents)
    return os.getpid()


async def pay(ctx):
    return await ctx.call(refund, cents=ctx.input)


with django.db.connection.schema_editor() as editor:
    editor.create_model(Refund)
django.db.connection.close()
team = Team([Worker("cashier", tools=[refund], run=pay, concurrency=2)], db="runs.db")
team.run_sync(1, id="before the fork")


def start_and_approve(cents):
    (ask,) = team.run_sync(cents, id=f"refund {cents}").approvals
    return async_to_sync(team.approve)(ask.id, by="ops").status


urlpatterns = [
    path("<int:cents>", lambda _, cents: JsonResponse([start_and_approve(cents)], safe=False))
]
site = get_wsgi_application()

Path("queue").mkdir(exist_ok=True)
FOLDERS = dict.fromkeys(["data_folder_in", "data_folder_out"], "queue")
queue = Celery(broker="filesystem://", broker_transport_options=FOLDERS, fixups=[])
task = queue.task(start_and_approve, name="refund")
