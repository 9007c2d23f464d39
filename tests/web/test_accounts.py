import re
from urllib.parse import urlencode

import pytest

from brierbook import BrierbookError
from tests import identities
from tests.ledgers import connected, everything_in
from tests.sites import PASSWORD, Client, on_both, serving


def joined(site, link, name, **fields):
    client = Client(site.url)
    client.reply = client.submit(link, name=name, password=PASSWORD, **fields)
    return client


def signs_in(site, name, password=PASSWORD):
    return Client(site.url).submit("/sign-in", name=name, password=password)


def roles(site):
    return {member["name"]: member["roles"] for member in site.admin.json("/admin", "members")}


@on_both
def test_the_first_admin_is_the_owner_and_the_link_works_once(new_ledger):
    with serving(ledger := new_ledger()) as site:
        ledger.predict("Will it rain tomorrow? 20%", slug="rain")
        link = f"/password/{site.first_link}"
        assert "name" in site.visitor.submit(link, name="me", password=PASSWORD).errors
        assert "password" in site.visitor.submit(link, name="Founder", password="short").errors
        assert site.visitor.submit(link, name="Founder", password=PASSWORD).path == "/admin"
        assert Client(site.url).get(link).status == 404
        assert site.state.entrance.first_link() is None
        assert signs_in(site, "founder").path == "/"
    assert ledger.show("rain").mine.forecaster == "Founder"
    assert ledger.verify()


def test_an_invitation_gives_its_roles_once_and_shares_the_ledger(new_ledger):
    with serving(ledger := new_ledger(name="Owner")) as site:
        link = site.admin.submit("/admin", "/invite", roles=["reviewer"]).link
        assert "taken" in joined(site, link, "owner").reply.errors["name"]
        assert "name" in joined(site, link, "(median)").reply.errors
        assert joined(site, link, "B").get("/review").status == 200
        assert Client(site.url).get(link).status == 404
        assert roles(site) == {"Owner": ["admin"], "B": ["reviewer"]}
    assert ledger.resolve(ledger.ask("Q?", closes="tomorrow"), "yes").kind == "proposal"


def test_a_join_link_serves_many_until_it_is_revoked_or_old(site, clock):
    link = site.admin.submit("/admin", "/join-link").link
    assert [joined(site, link, name).reply.status for name in "AB"] == [200, 200]
    site.admin.submit("/admin", "/revoke")
    assert site.visitor.get(link).status == 404
    invitation = site.admin.submit("/admin", "/invite").link
    clock.wait(days=15)
    assert site.visitor.get(invitation).status == 404
    assert site.visitor.post("/join", {"name": "C", "password": PASSWORD}).status == 403
    site.choose(joining="anyone")
    assert joined(site, "/join", "C").reply.status == 200


def test_a_former_admins_invitation_is_void(site):
    admin = site.person("Second", "admin")
    link = admin.submit("/admin", "/invite", roles=["admin"]).link
    site.admin.submit(f"/admin/people/{admin.id}", "/roles", roles=[])
    assert site.visitor.get(link).status == 404


def test_a_reset_link_is_logged_and_signs_out_everywhere(site):
    person = site.person("B")
    link = site.admin.submit(f"/admin/people/{person.id}", "/password").link
    assert site.visitor.submit(link, password=PASSWORD).path == "/"
    assert person.get("/account").path.startswith("/sign-in")
    [logged] = site.ledger.log(kinds="reset")
    assert (logged.forecaster, logged.recorded_by) == ("B", "Owner")
    assert site.person("Second", "admin").submit("/admin/people/2", "/password").status == 403


def test_changing_a_password_takes_the_present_one(site):
    person = joined(site, site.admin.submit("/admin", "/invite").link, "B")
    new = {"password": "another few words"}
    assert "present" in person.submit("/account", "/password", present="wrong", **new).errors
    assert person.submit("/account", "/password", present=PASSWORD, **new).path == "/account"
    assert [signs_in(site, "B", word).status for word in (PASSWORD, new["password"])] == [400, 200]


def test_signing_out_suspension_and_time_each_end_a_session(site, clock):
    leaves, suspended, idle = map(site.person, "ABC")
    stolen = Client(site.url)
    stolen.session.cookies.update(leaves.session.cookies)
    leaves.submit("/account", "/sign-out")
    site.admin.submit(f"/admin/people/{suspended.id}", "/suspend")
    assert [c.get("/").path for c in (stolen, suspended, idle)] == ["/sign-in", "/sign-in", "/"]
    clock.wait(days=31)
    assert idle.get("/").path == "/sign-in"


@on_both
def test_guessing_is_limited_and_says_nothing_of_who_exists(site, clock):
    site.visitor.submit(f"/password/{site.first_link}", password=PASSWORD)
    wrong = [signs_in(site, name, "a wrong guess") for name in ["Nobody", *["Owner", "OWNER"] * 3]]
    assert [reply.status for reply in wrong] == [400] * 6 + [429]
    assert wrong[0].errors == wrong[1].errors
    assert signs_in(site, "Owner").status == 429
    clock.wait(minutes=16)
    assert signs_in(site, "Owner").status == 200


def test_no_secret_is_stored_as_it_is_or_exported(site, tmp_path):
    link = site.admin.submit("/admin", "/join-link").link
    person = joined(site, link, "B")
    person.submit("/account", email="b@example.org")
    [session] = person.session.cookies.values()
    stored = everything_in(tmp_path)
    assert b"$argon2id$" in stored
    assert not any(s.encode() in stored for s in (PASSWORD, session, link.rpartition("/")[2]))
    site.ledger.export(tmp_path / "out")
    assert not re.search(b"argon2|example.org", everything_in(tmp_path / "out"))


def test_accounts_move_with_the_ledger(site, postgres, clock):
    site.visitor.submit(f"/password/{site.first_link}", password=PASSWORD)
    site.ledger.copy_to(there := postgres())
    with type(site.ledger)(there, clock=clock) as moved, serving(moved) as again:
        assert signs_in(again, "Owner").path == "/"


def test_an_erased_name_takes_its_account_and_earlier_names_along(site, tmp_path):
    person = site.person("Firstname")
    person.submit("/account", name="Secondname", email="gone@example.org")
    site.ledger.erase(forecaster="Firstname")
    assert person.get("/").path == "/sign-in"
    assert not re.search(b"Firstname|Secondname|gone@", everything_in(tmp_path))
    assert site.ledger.verify()


@on_both
def test_the_database_refuses_to_change_a_kind(place, new_ledger):
    ledger = new_ledger(location := place())
    ledger.import_(
        [{"forecaster": "Bot", "question": "q", "probability": 0.5}], population="house_agent"
    )
    statements = ["UPDATE people SET kind = 'human'"]
    if not location.startswith("postgresql"):
        statements.append(
            "REPLACE INTO people SELECT position, 'human', named_by, 0, '', NULL FROM people"
        )
    with connected(location) as connection:
        for statement in statements:
            with pytest.raises(Exception, match="append-only"):
                connection.execute(statement)


def test_an_expert_is_verified_by_an_admins_logged_act(site):
    person = site.person("B")
    person.post("/account", {"name": "B", "population": "verified_expert", "roles": "admin"})
    assert person.json(f"/people/{person.id}")["population"] == "human"
    page = site.admin.submit(f"/admin/people/{person.id}", "/expert", reason="Twenty years of it")
    assert "verified expert" in page.text
    assert "Twenty years of it" in page.text
    assert site.ledger.log(kinds="verification")[0].recorded_by == "Owner"
    site.ledger.import_([{"forecaster": "Bot", "probability": 0.5}], population="external_agent")
    [bot] = site.admin.json("/people?q=Bot", "people")
    fields = {"expert": "yes", "reason": "No"}
    assert site.admin.post(f"/admin/people/{bot['position']}/expert", fields).status == 409
    with pytest.raises(BrierbookError, match="agent"):
        site.state.entrance.add_user("Bot", ())


def test_links_can_be_mailed(new_ledger, monkeypatch):
    with identities.mail_server() as mail:
        monkeypatch.setenv("BRIERBOOK_SMTP_URL", mail.url)
        monkeypatch.setenv("BRIERBOOK_SMTP_FROM", "site@example.org")
        with serving(new_ledger(name="Owner")) as site:
            site.admin.submit("/admin", "/invite", email="b@example.org")
            [link] = re.findall(r"http\S+", mail.messages[0].get_content())
            joined(site, link, "B", email="b@example.org")
            said = [site.visitor.submit("/forgot", name=name).text for name in ("B", "Nobody")]
        # The server has finished its mail by the time that it stops.
    assert said[0] == said[1]
    assert [message["to"] for message in mail.messages] == ["b@example.org"] * 2
    assert "/password/" in mail.messages[1].get_content()


def test_single_sign_on(new_ledger, monkeypatch):
    with identities.provider() as provider:
        given = {"ISSUER": provider.url, "CLIENT_ID": provider.client_id}
        for name, value in (given | {"CLIENT_SECRET": provider.client_secret}).items():
            monkeypatch.setenv(f"BRIERBOOK_OIDC_{name}", value)
        provider.claims |= {"sub": "1", "name": "Owner"}
        with serving(new_ledger(name="Owner")) as site:
            assert Client(site.url).get("/provider").status == 403
            secret = site.admin.submit("/admin", "/invite", roles=["author"]).link.rpartition("/")[
                2
            ]
            assert Client(site.url).get(f"/provider?link={secret}").path == "/"
            assert roles(site) == {"Owner": ["admin"], "Owner 2": ["author"]}
            (again := Client(site.url)).get("/provider")
            assert again.get("/account").page.find(id="account-name")["value"] == "Owner 2"

            assert site.admin.get("/provider").status == 409
            provider.claims["sub"] = "2"
            assert "is connected" in site.admin.get("/provider").text
            begun = Client(site.url).get("/provider", allow_redirects=False).headers["location"]
            planted = Client(site.url).get(f"/provider/back?{urlencode(provider.visit(begun))}")
            assert planted.status == 502
