import django
from django.conf import settings
from django.db import connection, models
from django.test import TestCase
from django.utils.functional import SimpleLazyObject, lazy

settings.configure(
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}
)
django.setup()


class Author(models.Model):
    name = models.TextField()

    class Meta:
        app_label = "shop"

    def __str__(self):
        return self.name


class Book(models.Model):
    author = models.ForeignKey(Author, models.CASCADE)

    class Meta:
        app_label = "shop"

    def __str__(self):
        return f"by {self.author.name}"


def list_authors(book, deferred):
    manager, related = Author.objects, deferred.book_set  # BREAK
    user = SimpleLazyObject(Author.objects.get)
    label = lazy(lambda text: text + Author.objects.get().name, str)("Hello")
    authors = Author.objects.all()
    context = {"books": [Book.objects.all()], "user": user}
    names = [author.name for author in authors]
    assert locals()
    return Book.objects.all()


with connection.schema_editor() as editor:
    editor.create_model(Author)
    editor.create_model(Book)
Book.objects.create(author=Author.objects.create(name="Ann"))
arguments = Book.objects.get(), Author.objects.defer("name").get()
with TestCase().assertNumQueries(1):
    list_authors(*arguments)
print("one query")
