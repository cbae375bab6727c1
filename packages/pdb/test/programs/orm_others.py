import attrs
import celery.local
import pydantic
import sqlalchemy as sql
import werkzeug.local
from sqlalchemy import orm

EFFECTS = []


class Base(orm.DeclarativeBase):
    pass


class Team(Base):
    __tablename__ = "team"
    id = sql.Column(sql.Integer, primary_key=True)
    members = orm.relationship("Member")

    def __repr__(self):
        return f"Team({self.members})"


class Member(Base):
    __tablename__ = "member"
    id = sql.Column(sql.Integer, primary_key=True)
    team_id = sql.Column(sql.ForeignKey("team.id"))

    def __repr__(self):
        return f"Member({self.id})"


@attrs.define
class Box:
    item: object


class Form(pydantic.BaseModel):
    item: object
    size: int = 0


def main(session):
    session.add_all([expired := Member(), Team()])
    session.commit()
    team, query = session.get(Team, 1), session.query(Member)
    result = session.execute(sql.text("select 1, 2"))
    row = session.execute(sql.text("select 3, 4")).one()
    url = sql.make_url("postgresql://ann:hunter2@db/shop")
    request = werkzeug.local.LocalProxy(lambda: EFFECTS.append("werkzeug"))
    task = celery.local.Proxy(lambda: EFFECTS.append("celery"))
    box, form = Box(team), Form(item=team)
    sql.event.listen(session.bind, "before_cursor_execute", lambda *_: EFFECTS.append("sql"))
    assert locals()  # BREAK


engine = sql.create_engine("sqlite://")
Base.metadata.create_all(engine)
main(orm.Session(engine))
