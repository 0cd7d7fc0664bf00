; GIMP 3's way of doing what common.scm needs.

(define base-type (lambda (image) (car (gimp-image-get-base-type image))))
(define list-images gimp-get-images)

(define (new-layer image)
  (car (gimp-layer-new image "" 64 64 RGB-IMAGE 100 LAYER-MODE-NORMAL)))

; In 3.0, gimp-file-load gives the PCX loader a value that it refuses.
(define (load-image path format)
  (define (load-with procedure)
    (eval `(,procedure #:run-mode RUN-NONINTERACTIVE #:file ,path)))
  (car (case format
         ((merged-psd) (load-with 'file-psd-load-merged))
         ((pcx) (load-with 'file-pcx-load))
         (else (gimp-file-load RUN-NONINTERACTIVE path)))))

(define (call-on-layer procedure image layer path)
  (eval `(,procedure #:run-mode RUN-NONINTERACTIVE #:image ,image #:drawables (vector ,layer)
                     #:path ,path)))

(define (parasites-of image)
  (car (gimp-image-get-parasite-list image)))

; Left to a tag, the orientation would be lost on the way into a TIFF file.
(define (turn-upright image)
  (gimp-image-policy-rotate image FALSE))

(define (save-image image path format quality)
  (define (save procedure . options)
    (eval `(,procedure #:run-mode RUN-NONINTERACTIVE #:image ,image #:file ,path ,@options)))
  (define (save-tagged procedure . options)
    (apply save procedure '#:include-exif TRUE '#:include-xmp TRUE options))
  (case format
    ((scratch) (save-tagged 'file-tiff-export '#:compression "none" '#:include-comment TRUE
                            '#:include-iptc TRUE '#:include-color-profile TRUE
                            '#:include-thumbnail FALSE '#:save-transparent-pixels TRUE))
    ((bmp) (save 'file-bmp-export '#:rgb-format
                 (if (true? (gimp-drawable-has-alpha (car (layers-of image)))) "rgba-8888" "rgb-888")))
    ((heif) (save-tagged 'file-heif-export '#:quality quality))
    ((avif) (save-tagged 'file-heif-av1-export '#:quality quality))
    (else (gimp-file-save RUN-NONINTERACTIVE image path -1))))

(define (check-operation name)
  (let* ((image (car (gimp-image-new 64 64 RGB)))
         (layer (new-layer image)))
    (gimp-image-insert-layer image layer 0 0)
    (if (try (lambda () (gimp-drawable-filter-delete (car (gimp-drawable-filter-new layer name "")))))
        (tell "no-operation" name))
    (gimp-image-delete image)))
