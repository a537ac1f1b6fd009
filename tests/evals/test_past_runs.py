import csv

import pytest

from kingpost import KingpostError, Worker
from kingpost.evals import (
    add_case,
    case_from_run,
    compare_evaluations,
    evaluate,
    export_runs,
    import_grades,
    load_evaluation,
    load_suite,
    report_outcome,
    rerun,
    to_grade,
)
from kingpost.files import read_rows, write_rows
from kingpost.testing import ScriptedModel


async def test_past_runs_are_run_again_on_their_recorded_reads_and_decisions(shop):
    team = shop.team()
    await team.run({"order": "AB7312000"})
    large = await team.run({"order": "AB7312001", "cents": 5000})
    await team.approve(large.approvals[0].id, by="ops")
    await report_outcome(team.store, large.id, "csat", 4)
    old, new = await rerun(team)
    found = compare_evaluations(old, new)
    assert (found.verdict, found.cases, found.changed) == ("same", 2, [])
    assert shop.paid == shop.looked_up == ["AB7312000", "AB7312001"]
    assert (old.metrics["outcome:csat"].value, old.metrics["outcome:csat"].n) == (4, 1)


async def test_a_new_model_is_really_asked_about_past_runs(shop):
    workers = [Worker("writer", "Reply.")]
    before = shop.of(workers, model=ScriptedModel(lambda _: "Hello."))
    for n in range(8):
        await before.run(f"Hi {n}")
    after = shop.of(workers, model=ScriptedModel(lambda _: "", model_name="mute"))
    found = compare_evaluations(*await rerun(after))
    assert (found.verdict, len(found.broken)) == ("worse", 8)


@pytest.mark.parametrize("name", ["suite.yaml", "suite.jsonl"])
async def test_a_stored_run_becomes_a_case_that_catches_a_change(shop, tmp_path, name):
    team, file = shop.team(), tmp_path / name
    for order in ("AB7312000", "007: 1e5 \x85\u2028 #退款"):
        add_case(file, await case_from_run(team.store, (await team.run({"order": order})).id))
    (await evaluate(team, file)).assert_passed()
    assert len(shop.looked_up) == len(shop.paid) == 2

    async def stingy(ctx):
        return {**await shop.work(ctx), "cents": 1}

    assert len((await evaluate(shop.team(stingy), file)).failures) == 2


async def test_a_captured_case_is_masked_and_keeps_the_files_comments(shop, tmp_path):
    team, file = shop.team(), tmp_path / "suite.yaml"
    file.write_text("# Ours.\ncases:\n# The first.\n- input: x\n")
    run = await team.run({"order": "AB7312000", "from": "ann@example.com"})
    add_case(file, case := await case_from_run(team.store, run.id))
    assert "# The first." in file.read_text() and "ann@" not in file.read_text()
    assert [each.id for each in load_suite(file).cases] == ["1", run.id]
    with pytest.raises(KingpostError, match="already has"):
        add_case(file, case)
    file.write_text(text := "cases:\n  - input: x\ngolden: true\n")
    with pytest.raises(KingpostError, match="last key"):
        add_case(file, case)
    assert file.read_text() == text


@pytest.mark.parametrize("name", ["sheet.csv", "sheet.xlsx"])
async def test_grades_make_the_round_trip_through_a_sheet(shop, tmp_path, name):
    team, file = shop.team(), tmp_path / name
    found = await evaluate(team, shop.cases(5))
    assert await export_runs(team.store, to_grade(found, sample=4), file) == 4
    rows = [row.values for row in read_rows(file)]

    def grade(*words):
        write_rows(file, [{**row, "grade": word} for row, word in zip(rows, words, strict=True)])

    grade("right", "so-so", "", "")
    with pytest.raises(KingpostError, match='line 3: "so-so" is not a grade'):
        await import_grades(team.store, file, "ops")
    assert "graded" not in (await load_evaluation(team.store, found.id)).metrics
    grade("Right", "partly_useful", "错误", "")
    assert await import_grades(team.store, file, "ops") == 3
    graded = (await load_evaluation(team.store, found.id)).metrics["graded"]
    assert (graded.hits, graded.n) == (1.5, 3)
    with pytest.raises(KingpostError, match="may hold grades"):
        await export_runs(team.store, to_grade(found), file)


async def test_an_export_is_masked_and_holds_no_formula(shop, tmp_path):
    async def echo(ctx):
        return ctx.input

    team, file = shop.team(echo), tmp_path / "sheet.csv"
    found = await evaluate(team, [{"input": "=1+1 from ann@example.com"}])
    await export_runs(team.store, to_grade(found), file)
    (row,) = csv.DictReader(file.read_text(encoding="utf-8-sig").splitlines())
    assert row["input"] == row["output"] == "'=1+1 from [email]"


async def test_an_outcome_needs_a_run_and_a_number(shop):
    team = shop.team()
    run = await team.run({"order": "AB7312000"})
    with pytest.raises(KingpostError, match='no run "nope"'):
        await report_outcome(team.store, "nope", "csat", 4)
    with pytest.raises(KingpostError, match="is a number"):
        await report_outcome(team.store, run.id, "csat", float("nan"))


async def test_a_run_that_a_person_edited_becomes_a_case_that_the_same_team_passes(shop, tmp_path):
    team, file = shop.team(), tmp_path / "suite.yaml"
    run = await team.run({"order": "AB7312000", "cents": 5000})
    await team.approve(run.approvals[0].id, by="ops", args={"cents": 700})
    add_case(file, case := await case_from_run(team.store, run.id))
    assert "cents=700" in case["note"]
    (await evaluate(team, file)).assert_passed()


async def test_only_the_last_runs_that_finished_are_run_again(shop):
    team = shop.team()
    waiting = await team.run({"order": "AB7312000", "cents": 5000})
    with pytest.raises(KingpostError, match="no finished real run"):
        await rerun(team)
    for n in range(3):
        await team.run({"order": f"AB731200{n}"}, id=f"r{n}")
    await team.cancel((await team.run(waiting.input)).id)
    old, _ = await rerun(team, last=2)
    assert [case.id for case in old.cases] == ["r1", "r2"]


async def test_keys_that_look_like_rules_are_captured_as_keys(shop):
    def query(least):
        return shop.team(lambda ctx: {"filter": [{"$gt": least, "$min": "x", "$$now": 1}]})

    team = query(5)
    case = await case_from_run(team.store, (await team.run("hi")).id)
    (await evaluate(team, [case])).assert_passed()
    (failure,) = (await evaluate(query(6), [case])).failures
    assert failure.problems == ["output.filter[0].$gt is 6, not 5."]


async def test_a_run_whose_question_was_answered_becomes_a_case_that_ends_at_the_question(shop):
    async def curious(ctx):
        return await ctx.ask("Which order?")

    team = shop.team(curious)
    run = await team.run("hi")
    await team.answer(run.approvals[0].id, "The blue one.", by="ops")
    case = await case_from_run(team.store, run.id)
    (await evaluate(team, [case])).assert_passed()
    assert (await evaluate(shop.team(lambda ctx: "A guess."), [case])).failures
