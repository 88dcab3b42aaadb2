def test_only_the_widgets_page_may_be_framed_and_only_by_the_current_origins(visitor, responder):
    def ancestors(path):
        return visitor.get(path).headers["Content-Security-Policy"].partition("frame-ancestors ")[2]

    assert ancestors("/widget") == "'none'"
    origins = ["https://shop.example", "http://localhost:3000"]
    responder.definition = responder.definition.model_copy(update={"origins": origins})
    assert ancestors("/widget") == "https://shop.example http://localhost:3000"
    assert ancestors("/") == "'none'"


def test_the_page_and_the_script_follow_the_active_bot(visitor, responder):
    cached = {"If-None-Match": visitor.get("/widget.js").headers["ETag"]}
    assert visitor.get("/widget.js", headers=cached).status_code == 304
    responder.definition = responder.definition.model_copy(update={"name": "Tea House"})
    assert "Tea House" in visitor.get("/widget.js", headers=cached).text
    assert "Tea House" in visitor.get("/").text
