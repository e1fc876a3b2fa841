package server_test

import (
	"net/url"
	"testing"

	"schemaregistry/api"
)

// hook makes a webhook. Nothing delivers in these tests.
func (s site) hook(address string) api.Webhook {
	return as[api.Webhook](s.call(201, "POST /v1/webhooks", `{"url": "`+address+`"}`))
}

func TestAWebhookIsDeletedByItsURLOrItsID(t *testing.T) {
	s := start(t)
	const shared, own, guarded = "http://127.0.0.1:1/shared", "http://127.0.0.1:1/own?a=b", "http://ann:pw@127.0.0.1:1/"
	first, _, _, shown := s.hook(shared), s.hook(shared), s.hook(own), s.hook(guarded).URL

	s.refused(422, api.CodeInvalidRequest, "its url or its id", "DELETE /v1/webhooks", "")
	s.refused(422, api.CodeInvalidRequest, "its url or its id", "DELETE /v1/webhooks", `{"owner": "finance"}`)
	s.refused(422, api.CodeInvalidRequest, "dry_run", "DELETE /v1/webhooks?dry_run=true&id="+first.ID, "")
	s.refused(409, api.CodeConflict, first.ID, "DELETE /v1/webhooks?url="+shared, "")
	s.refused(404, api.CodeNotFound, "/own", "DELETE /v1/webhooks", `{"id": "`+first.ID+`", "url": "`+own+`"}`)

	s.call(204, "DELETE /v1/webhooks?id="+first.ID, "")
	s.refused(404, api.CodeNotFound, first.ID, "DELETE /v1/webhooks?id="+first.ID, "")
	s.call(204, "DELETE /v1/webhooks", `{"url": "`+shared+`", "min_severity": "breaks"}`)
	s.call(204, "DELETE /v1/webhooks?url="+url.QueryEscape(own), "")
	s.call(204, "DELETE /v1/webhooks?url="+url.QueryEscape(shown), "")
	equal(t, "left", []api.Webhook{}, as[api.WebhookList](s.call(200, "GET /v1/webhooks", "")).Webhooks)
}

func TestAWebhooksCursorStaysInsideTheLog(t *testing.T) {
	s := start(t)
	patch := "PATCH /v1/webhooks/" + s.hook("http://127.0.0.1:1/").ID
	s.post(201, "sales/samples", monday)
	s.refused(409, api.CodeCursorAhead, "past the last change", patch, `{"cursor": "2"}`)
	s.refused(422, api.CodeInvalidRequest, "cursor", patch, `{"cursor": "-1"}`)
	s.refused(404, api.CodeNotFound, "wh_none", "PATCH /v1/webhooks/wh_none", `{"cursor": "0"}`)
	equal(t, "an empty patch", "0", as[api.Webhook](s.call(200, patch, `{}`)).Cursor)
	equal(t, "now", "1", as[api.Webhook](s.call(200, patch, `{"cursor": "now"}`)).Cursor)
}
