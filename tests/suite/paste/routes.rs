//! A URL or a path leads to the route that serves it.

use super::{hits, places};
use crate::sandbox::Sandbox;

fn shop() -> Sandbox {
    Sandbox::with(&[
        (
            "server.js",
            "app.get('/users/:id', show)\napp.delete('/users/:id', drop)\napp.get('/users/me', me)\nfetch(`/users/${id}`)\napp.get('/files/*path', send)\n",
        ),
        (
            "shop.py",
            "@app.route('/bills/<int:number>')\n@app.route('/bills/<name>.pdf')\nprint('{}')\n",
        ),
        (
            "Orders.java",
            "@RequestMapping(\"/orders\")\nclass Orders {\n  @GetMapping(\"/{id}\")\n  Order one() {}\n}\n",
        ),
        (
            "texts.go",
            "post(\"john\", \"<a>b</a>\", \"{}\", \"(loading)\")\n",
        ),
        (
            "main.go",
            "mux.HandleFunc(\"GET /teas/{kind}/cups/{cup}\", cup)\n",
        ),
        (
            "web/app/(shop)/carts/[id]/page.tsx",
            "import a from 'a'\nexport default function Cart() {}\n",
        ),
        (
            "remix/app/routes/_shop.mugs.$mug_.edit.tsx",
            "export default function Edit() {}\n",
        ),
        (
            "rails/config/routes.rb",
            "draw do\n  namespace :admin do\n    resources :pots do\n      member do\n        post :boil\n      end\n      resources :lids\n    end\n  end\nend\n",
        ),
        (
            "web/app/docs/[...slug]/route.ts",
            "export function GET() {}\nexport function POST() {}\n",
        ),
    ])
}

#[test]
fn a_path_with_values_finds_its_route() {
    let sandbox = shop();
    for (request, expected) in [
        ("/users/42", "server.js:1"),
        ("DELETE /users/42", "server.js:2"),
        ("https://example.invalid/users/me?tab=1", "server.js:3"),
        ("/api/v1/users/42", "server.js:1"),
        ("/files/a/b.txt", "server.js:5"),
        ("/bills/7", "shop.py:1"),
        ("/bills/may.pdf", "shop.py:2"),
        ("/orders/9", "Orders.java:3"),
        (
            "::1 - - [02/Jan/2031:15:04:05 +0000] \"GET /teas/green/cups/2 HTTP/1.1\" 200",
            "main.go:1",
        ),
        ("/carts/3", "web/app/(shop)/carts/[id]/page.tsx:2"),
        (
            "/mugs/4/edit",
            "remix/app/routes/_shop.mugs.$mug_.edit.tsx:1",
        ),
        ("/admin/pots/4/edit", "rails/config/routes.rb:3"),
        ("POST /admin/pots/4/boil", "rails/config/routes.rb:5"),
        ("/admin/pots/4/lids/2", "rails/config/routes.rb:7"),
        ("POST /docs/a/b", "web/app/docs/[...slug]/route.ts:2"),
    ] {
        let found = places(&sandbox, "location", request);
        assert_eq!(
            found.first().map(String::as_str),
            Some(expected),
            "{request}"
        );
    }
    assert_eq!(hits(&sandbox, "/users/42")[0]["note"], "route · :id = 42");
}

#[test]
fn a_path_that_no_route_serves_finds_none() {
    let sandbox = shop();
    for request in [
        "/users/42/friends",
        "/bills/seven",
        "/usr/bin",
        "/john/send",
        "/carts",
    ] {
        assert_eq!(places(&sandbox, "location", request), [""; 0], "{request}");
    }
}

#[test]
fn a_table_of_routes_is_found_among_many_files_with_its_words() {
    let sandbox = Sandbox::with(&[
        (
            "routes/web.php",
            "<?php\nRoute::get('/books/{book}/page/{page}', 'show');\n",
        ),
        (
            "drag.js",
            "target.closest('[data-drag]').get('/page', 'intro')\n",
        ),
    ]);
    for number in 0..250 {
        sandbox.write(
            format!("lang/{number}/books.php"),
            "<?php\nreturn ['books page intro'];\n",
        );
    }
    assert_eq!(
        places(&sandbox, "location", "GET /books/tea/page/intro"),
        ["routes/web.php:2"]
    );
}
